package dev.millrace.internal.follower;

import dev.millrace.internal.task.Scheduler;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Has a member's batches take turns while there are many. A batch costs the same commits however few events it has, so fifty views
 * that each commit every event would leave the store no time for appends. One that waits its turn takes more events in. It is safe for
 * any number of threads.
 *
 * <p>A slow view holds the others up only briefly: its turn lapses, and a follower that has waited long enough goes without one.
 */
public final class BatchTurns {
    /** So many batches need no turn. */
    static final int FEW = 8;

    private static final Duration LAPSE = Duration.ofMillis(250);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

    private final Semaphore free;
    private final Duration lapse;
    private final Duration patience;

    /** Those that run, and those that wait. */
    private final AtomicInteger batches = new AtomicInteger();

    public BatchTurns(Scheduler scheduler) {
        this(Math.max(2, Runtime.getRuntime().availableProcessors()), LAPSE, scheduler.patience(LONGEST_WAIT));
    }

    BatchTurns(int turns, Duration lapse, Duration patience) {
        this.free = new Semaphore(turns, true);
        this.lapse = lapse;
        this.patience = patience;
    }

    /** Runs a batch once it has a turn, needs none, or has waited long enough. */
    @SuppressWarnings("FutureReturnValueIgnored") // A release cannot fail.
    public <T> T take(Supplier<T> batch) {
        var turn = new CompletableFuture<Boolean>();
        try {
            if (batches.incrementAndGet() > FEW && await()) {
                turn.completeOnTimeout(false, lapse.toNanos(), TimeUnit.NANOSECONDS)
                        .thenRun(free::release);
            }
            return batch.get();
        } finally {
            batches.decrementAndGet();
            turn.complete(true);
        }
    }

    private boolean await() {
        try {
            return free.tryAcquire(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
