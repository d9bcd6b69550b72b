package dev.millrace.internal.view.live;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.internal.concurrent.LatestSubscription;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.follower.LogTail;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.internal.task.TaskFailure;
import dev.millrace.internal.view.read.CopyProbe;
import dev.millrace.log.Position;
import dev.millrace.view.After;
import dev.millrace.view.Live;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A member's live queries and searches. Its own task calls no store, so it can mark pages as stale while everything else hangs.
 * It is safe for any number of threads.
 */
public final class LiveQueries implements AutoCloseable {
    /** Different ones. Equal ones count once. */
    private static final int MOST_QUERIES = 1_000;

    private static final Duration TICK = Duration.ofMillis(250);
    private static final Duration UNTIL_WOKEN = Duration.ofHours(1);

    private final LiveServices services;
    private final Scheduler scheduler;
    private final Executor workers;
    private final MeterRegistry registry;
    private final List<Meter> meters;

    /** Changed only with the lock. */
    private final Map<CopyProbe, LiveCopy> copies = new ConcurrentHashMap<>();

    private Scheduler.@Nullable Running ticking;
    private boolean isClosed;

    public LiveQueries(
            LogTail tail,
            Supplier<Optional<TaskFailure>> catalogFailure,
            LiveSettings settings,
            Scheduler scheduler,
            MeterRegistry registry) {
        Counter runs = Counter.builder("millrace.live.runs")
                .description("Queries and searches made to keep live pages current")
                .register(registry);
        this.services = new LiveServices(
                tail,
                catalogFailure,
                settings,
                new ByteBudget(Runtime.getRuntime().maxMemory() / 16),
                runs);
        this.scheduler = scheduler;
        this.workers = scheduler.workers("live subscriber");
        this.registry = registry;
        this.meters = List.of(
                runs,
                Gauge.builder("millrace.live.queries", this::size)
                        .description("Different live queries and searches")
                        .register(registry),
                Gauge.builder("millrace.live.subscribers", this::prune)
                        .description("Subscribers to live queries and searches")
                        .register(registry));
    }

    /** Has each query look whether its view has been switched or dropped. It takes no lock of this class. */
    public void catalogChanged() {
        copies.values().forEach(LiveCopy::wake);
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        copies.values().forEach(copy -> copy.fail(closed()));
        prune();
        if (ticking != null) {
            ticking.stop();
        }
        meters.forEach(registry::remove);
    }

    <P> void subscribe(LiveRequest<P> request, After freshness, Flow.Subscriber<? super Live<P>> subscriber) {
        LatestSubscription<Live<P>> subscription = LatestSubscription.open(subscriber, workers);
        long deadline = System.nanoTime() + freshness.patience().toNanos();
        workers.execute(() -> {
            ReadScope scope = ReadScope.open(ByteBudget.READS, subscription::isOver);
            try (scope) {
                join(request, subscription, request.probe().await(freshness), deadline);
            } catch (RuntimeException | Error e) {
                subscription.fail(e);
            }
        });
    }

    private synchronized <P> void join(
            LiveRequest<P> request, LatestSubscription<Live<P>> subscription, Position reached, long deadline) {
        if (isClosed) {
            throw closed();
        }
        if (size() >= MOST_QUERIES) {
            prune();
        }
        LiveCopy known = copies.get(request.probe());
        if (size() >= MOST_QUERIES && (known == null || !known.has(request))) {
            throw Code.OVERLOADED.failure("this member has " + MOST_QUERIES + " different live queries, which is the"
                    + " most; cancel some, or ask another member");
        }
        copies.computeIfAbsent(request.probe(), probe -> new LiveCopy(probe, services, scheduler))
                .queryOf(request)
                .join(subscription, reached, deadline);
        if (ticking == null) {
            ticking = scheduler.start("Live queries", this::tick);
        } else if (known == null) {
            ticking.wake();
        }
    }

    private Duration tick() {
        prune();
        copies.values().forEach(LiveCopy::update);
        return copies.isEmpty() ? UNTIL_WOKEN : TICK;
    }

    /** Forgets what has ended, and returns the number of subscribers. */
    private synchronized int prune() {
        int subscribers = copies.values().stream().mapToInt(LiveCopy::prune).sum();
        copies.values().removeIf(copy -> copy.size() == 0);
        return subscribers;
    }

    private int size() {
        return copies.values().stream().mapToInt(LiveCopy::size).sum();
    }

    private static MillraceException closed() {
        return Code.CLOSED.failure("Millrace has been closed");
    }
}
