package dev.millrace.internal.concurrent;

import dev.millrace.failure.Code;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A query's time limit. The clock runs only while rows are worked on, and not while the query waits for a view or a store.
 * For one thread at a time.
 */
public final class QueryClock {
    private @Nullable Duration limit;
    private long spentNanos;
    private long keptNanos;
    private long startedAt;
    private boolean isRunning;

    public void limitTo(Duration limit) {
        this.limit = limit;
    }

    public Optional<Duration> limit() {
        return Optional.ofNullable(limit);
    }

    public Duration spent() {
        return Duration.ofNanos(spentNanos + (isRunning ? System.nanoTime() - startedAt : 0));
    }

    /** Starts the clock unless it runs already. Pass the result to {@link #stop}. */
    public boolean start() {
        if (isRunning || limit == null) {
            return false;
        }
        startedAt = System.nanoTime();
        isRunning = true;
        return true;
    }

    public void stop(boolean started) {
        if (started) {
            spentNanos += System.nanoTime() - startedAt;
            isRunning = false;
        }
    }

    /** Forgets the time up to the last stop. */
    void restart() {
        spentNanos = keptNanos;
    }

    /** Stops the clock, and returns whether it ran. */
    boolean pause() {
        boolean wasRunning = isRunning;
        stop(wasRunning);
        return wasRunning;
    }

    /** Makes a restart keep the time so far, and returns what it kept before. */
    long keep() {
        long before = keptNanos;
        keptNanos = spentNanos;
        return before;
    }

    /** Undoes {@link #keep} and {@link #pause}. */
    void resume(long keptBefore, boolean wasRunning) {
        keptNanos = keptBefore;
        if (wasRunning) {
            start();
        }
    }

    /** Throws {@code query_timeout} if the time is up. */
    void check() {
        if (limit != null && spent().compareTo(limit) > 0) {
            long millis = limit.toMillis();
            throw Code.QUERY_TIMEOUT.failure("the query was stopped at its time limit of "
                    + (millis % 1_000 == 0 ? millis / 1_000 + " s" : millis + " ms")
                    + "; simplify it, narrow it by an indexed field, or raise queryTimeout");
        }
    }
}
