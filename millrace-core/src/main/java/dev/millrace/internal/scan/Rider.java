package dev.millrace.internal.scan;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Seek;
import dev.millrace.spi.query.Tally;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** One query's part in a {@link ScanPass}. The pass's thread feeds it, and the caller's waits for it. */
public final class Rider<R> {

    private static final Backoff UNTIL_ENDED = Backoff.ofMillis(3_600_000, 3_600_000);

    // Many times what an ordinary filter takes.
    private static final long FIRST_ALLOWANCE_NANOS = 200_000_000;
    private static final long NANOS_FOR_A_ROW = 50_000;
    private static final long NANOS_FOR_A_BYTE = 50;

    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private final QueryPlan<R> plan;
    private final Tally<R> tally;
    private final CompletableFuture<Optional<ScanPass.Scanned>> outcome = new CompletableFuture<>();
    private final Signal ended = new Signal();

    /** How much more of the processor it may take before it counts as costly. */
    private long allowedNanos;

    private volatile boolean isCostly;

    Rider(QueryPlan<R> plan, boolean isKnownCostly) {
        this.allowedNanos = isKnownCostly ? Long.MAX_VALUE / 2 : FIRST_ALLOWANCE_NANOS;
        this.plan = plan;
        this.tally = plan.tally();
    }

    public QueryPlan<R> plan() {
        return plan;
    }

    /**
     * Takes some rows, and returns whether it wants the ones that follow. A query that fails does so alone.
     *
     * @param areInOrder whether they come in the order of the plan's {@link Seek}
     */
    public boolean take(List<? extends QueryRow> rows, boolean areInOrder) {
        long began = System.nanoTime();
        long cpuBefore = THREADS.getCurrentThreadCpuTime();
        try {
            for (QueryRow row : rows) {
                if (!isWaiting() || (!tally.add(row) && areInOrder)) {
                    return false;
                }
                allowedNanos +=
                        NANOS_FOR_A_ROW + NANOS_FOR_A_BYTE * row.document().size();
                // The clock is cheaper to read, but also counts pauses that are not this query's doing.
                if (System.nanoTime() - began > allowedNanos
                        && THREADS.getCurrentThreadCpuTime() - cpuBefore > allowedNanos) {
                    isCostly = true;
                    finish(Optional.empty());
                }
            }
        } catch (MillraceException e) {
            fail(e);
        } finally {
            allowedNanos -= THREADS.getCurrentThreadCpuTime() - cpuBefore;
        }
        return isWaiting();
    }

    /** Returns whether it has left its pass, because it was holding the others up. */
    boolean isCostly() {
        return isCostly;
    }

    boolean isWaiting() {
        return !outcome.isDone();
    }

    void finish(Optional<ScanPass.Scanned> scanned) {
        outcome.complete(scanned);
        ended.raise();
    }

    void fail(Throwable cause) {
        outcome.completeExceptionally(cause);
        ended.raise();
    }

    /** Waits for the pass, and returns nothing unless it reflected every event up to a position. */
    Optional<GridMap.Answer<R>> await(Position needed) {
        try {
            for (var wait = new Wait(ended, Duration.ofDays(365), UNTIL_ENDED); isWaiting(); ) {
                wait.pause();
            }
            return outcome.join()
                    .filter(scanned -> !needed.isAfter(scanned.reached()))
                    .map(scanned -> new GridMap.Answer<>(tally.result(), scanned.problems()));
        } catch (CompletionException e) {
            throw e.getCause() instanceof MillraceException known ? known : e;
        } finally {
            outcome.cancel(false);
        }
    }
}
