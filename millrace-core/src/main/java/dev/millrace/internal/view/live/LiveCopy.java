package dev.millrace.internal.view.live;

import dev.millrace.internal.task.Daemons;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.internal.view.read.CopyProbe;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The live queries that one copy of a view answers. A few run at a time, so a slow view holds up no other. */
final class LiveCopy {
    private static final int RUNS_AT_ONCE = 4;
    private static final int IDLE_SECONDS = 3;

    private final Map<Object, SharedQuery<?>> queries = new ConcurrentHashMap<>();
    private final LiveServices services;
    private final CopyWatch watch;
    private final ThreadPoolExecutor runner = new ThreadPoolExecutor(
            RUNS_AT_ONCE,
            RUNS_AT_ONCE,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Daemons.named("live query"));

    LiveCopy(CopyProbe probe, LiveServices services, Scheduler scheduler) {
        this.services = services;
        this.watch = new CopyWatch(probe, services, scheduler, failure -> {
            if (failure != null) {
                fail(failure);
            }
            update();
        });
        runner.allowCoreThreadTimeOut(true);
    }

    boolean has(LiveRequest<?> request) {
        return queries.containsKey(request.key());
    }

    int size() {
        return queries.size();
    }

    @SuppressWarnings("unchecked") // The probe has the type of the documents, and the key that of the page.
    <P> SharedQuery<P> queryOf(LiveRequest<P> request) {
        return (SharedQuery<P>)
                queries.computeIfAbsent(request.key(), first -> new SharedQuery<>(request, watch, services, runner));
    }

    /** Forgets the queries that nobody follows, and returns the number of subscribers. With none it stops. */
    int prune() {
        int subscribers = 0;
        for (Iterator<SharedQuery<?>> each = queries.values().iterator(); each.hasNext(); ) {
            int left = each.next().prune();
            if (left == 0) {
                each.remove();
            }
            subscribers += left;
        }
        if (subscribers == 0) {
            watch.stop();
        }
        return subscribers;
    }

    void update() {
        queries.values().forEach(SharedQuery::update);
    }

    void fail(Throwable failure) {
        queries.values().forEach(query -> query.fail(failure));
    }

    void wake() {
        watch.wake();
    }
}
