package dev.millrace.internal.concurrent;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Tells waiting threads that something changed. Read {@link #count}, look, then wait with that count: no change is missed. */
public final class Signal {
    private volatile long count;

    public long count() {
        return count;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Every write holds the monitor.
    public synchronized void raise() {
        count++;
        notifyAll();
    }

    /**
     * Waits until the signal has been raised since {@code seen} was read, or the time is up.
     *
     * @throws MillraceException {@code closed} if the thread is interrupted, whose flag then stays set
     */
    public synchronized void awaitChange(long seen, Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            for (long left = timeout.toNanos(); count == seen && left > 0; left = deadline - System.nanoTime()) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Code.CLOSED.failure("the thread was interrupted while it waited", e);
        }
    }
}
