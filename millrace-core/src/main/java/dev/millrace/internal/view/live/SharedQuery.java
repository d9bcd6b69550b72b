package dev.millrace.internal.view.live;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.Code;
import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.internal.concurrent.LatestSubscription;
import dev.millrace.internal.concurrent.PassingFailures;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.task.TaskFailure;
import dev.millrace.log.Position;
import dev.millrace.view.After;
import dev.millrace.view.Live;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One query or search, its latest page, and all who follow it. It runs when its copy's {@link Standing} says that the page may have
 * changed. It is safe for any number of threads.
 */
final class SharedQuery<P> {
    private static final Duration CLOCK_INTERVAL = Duration.ofSeconds(1);
    private static final long LONGEST_REST_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final LiveRequest<P> request;
    private final boolean readsClock;
    private final CopyWatch watch;
    private final LiveServices services;
    private final Executor runner;
    private final ByteBudget.Reservation memory;

    private final List<LatestSubscription<Live<P>>> subscribers = new ArrayList<>();
    private final List<Joiner<P>> joiners = new ArrayList<>();
    private @Nullable Shown<P> shown;
    private long readAt;
    private long restsUntil = System.nanoTime();

    /** Since when the page has needed another run; null if it needs none. */
    private @Nullable Long owedSince;

    private boolean isRunning;
    private boolean hasFailed;
    private volatile boolean isRetired;

    /** A subscriber that has had no page. The first must be of a round that began after it came, or it might go back in time. */
    private record Joiner<P>(LatestSubscription<Live<P>> subscription, long round, long deadline) {}

    private record Shown<P>(KeptPage<P> page, Standing standing) {
        Shown<P> staleFor(String reason) {
            return new Shown<>(page, standing.staleFor(reason));
        }

        Object identity() {
            return List.of(page.digest(), Objects.toString(standing.stale(), ""));
        }

        Live<P> state() {
            return new Live<>(page.content().decode(), standing.position(), standing.stale());
        }
    }

    SharedQuery(LiveRequest<P> request, CopyWatch watch, LiveServices services, Executor runner) {
        this.request = request;
        this.readsClock = request.readsClock();
        this.watch = watch;
        this.services = services;
        this.runner = runner;
        this.memory = services.memory().share();
    }

    /**
     * Adds a subscriber.
     *
     * @param reached where its first page must be at least
     * @param deadline from when on, by {@link System#nanoTime}, any failure before that page ends it
     */
    synchronized void join(LatestSubscription<Live<P>> subscription, Position reached, long deadline) {
        joiners.add(new Joiner<>(subscription, watch.ask(reached), deadline));
    }

    /** Forgets those that have ended, and returns how many are left. With none it frees its page, and must not be joined again. */
    synchronized int prune() {
        subscribers.removeIf(LatestSubscription::isOver);
        joiners.removeIf(joiner -> joiner.subscription.isOver());
        int left = subscribers.size() + joiners.size();
        if (left == 0) {
            isRetired = true;
            memory.release();
        }
        return left;
    }

    /** Ends every subscription, unless the failure may pass: then only those that have waited long enough for a first page. */
    synchronized void fail(Throwable failure) {
        boolean isFinal = !PassingFailures.includes(failure);
        joiners.stream()
                .filter(joiner -> isFinal || System.nanoTime() - joiner.deadline >= 0)
                .forEach(joiner -> joiner.subscription.fail(failure));
        if (isFinal) {
            subscribers.forEach(each -> each.fail(failure));
        }
    }

    /** Starts a run if one is needed, and tells the subscribers whether their page is still current. It calls no store. */
    synchronized void update() {
        Standing now = watch.standing();
        if (now == null || isRetired) {
            return;
        }
        Shown<P> last = shown;
        if (last != null && !isRunning && !needsRun(last, now)) {
            owedSince = null;
            show(new Shown<>(last.page, now));
            return;
        }
        long since = owedSince == null ? System.nanoTime() : owedSince;
        owedSince = since;
        if (last != null) {
            String stale = now.stale();
            if (stale != null) {
                show(last.staleFor(stale));
            } else if (last.standing.stale() == null
                    && LiveServices.since(since).compareTo(LiveServices.OVERDUE) > 0) {
                show(last.staleFor("the query takes long, or waits for others or for a store; see the view's status"));
            }
        }
        if (!isRunning) {
            isRunning = true;
            CompletableFuture.delayedExecutor(restsUntil - System.nanoTime(), TimeUnit.NANOSECONDS, runner)
                    .execute(this::run);
        }
    }

    private boolean needsRun(Shown<P> last, Standing now) {
        return hasFailed
                || now.outdates(last.standing)
                || (readsClock && LiveServices.since(readAt).compareTo(CLOCK_INTERVAL) >= 0)
                // Documents run ahead of a copy's position, so another member may have shown it a later page than this.
                || (now.stale() != null
                        && joiners.stream()
                                .anyMatch(each -> each.round > last.standing.round() && each.round <= now.round()));
    }

    private void run() {
        long began = System.nanoTime();
        Standing at = requireNonNull(watch.standing());
        try {
            if (!isRetired) {
                succeed(new Shown<>(read(at.position()), at), began);
            }
        } catch (RuntimeException | Error e) {
            retryAfter(e);
        }
    }

    private synchronized void retryAfter(Throwable failure) {
        hasFailed = true;
        restsUntil = System.nanoTime() + LiveServices.RETRY.toNanos();
        fail(failure);
        if (shown != null && shown.standing.stale() == null) {
            show(shown.staleFor(TaskFailure.of(failure).message()));
        }
        isRunning = false;
    }

    private KeptPage<P> read(Position position) {
        services.runs().increment();
        ReadScope scope = ReadScope.open(ByteBudget.READS, () -> isRetired);
        try (scope) {
            scope.clock().limitTo(services.settings().queryTimeout());
            return KeptPage.of(request.read().apply(After.of(position).waitingUpTo(LiveServices.GRACE)));
        }
    }

    private synchronized void succeed(Shown<P> read, long began) {
        if (isRetired) {
            return;
        }
        long growth = read.page.bytes() - (shown == null ? 0 : shown.page.bytes());
        if (growth <= 0) {
            memory.take(growth);
        } else if (!memory.tryTake(growth)) {
            throw Code.OVERLOADED.failure("the pages of live queries take all the memory that they may; follow fewer or"
                    + " shorter pages, or give the member more heap");
        }
        long ended = System.nanoTime();
        hasFailed = false;
        readAt = began;
        owedSince = began;
        // Under steady writes a slow query would otherwise keep a processor to itself.
        restsUntil = ended + Math.min((ended - began) / 2, LONGEST_REST_NANOS);
        String stale = requireNonNull(watch.standing()).stale();
        show(stale == null ? read : read.staleFor(stale));
        isRunning = false;
        update();
    }

    private void show(Shown<P> next) {
        Object identity = next.identity();
        if (shown == null || !shown.identity().equals(identity)) {
            subscribers.forEach(each -> each.offer(identity, next::state));
        }
        shown = next;
        Predicate<Joiner<P>> isServed = joiner -> joiner.round <= next.standing.round();
        joiners.stream().filter(isServed).forEach(joiner -> {
            joiner.subscription.offer(identity, next::state);
            subscribers.add(joiner.subscription);
        });
        joiners.removeIf(isServed);
    }
}
