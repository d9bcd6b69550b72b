package dev.millrace.internal.concurrent;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Pauses that double after each failure, up to a longest one. */
public record Backoff(long firstNanos, long longestNanos) {
    public static Backoff ofMillis(long first, long longest) {
        return new Backoff(TimeUnit.MILLISECONDS.toNanos(first), TimeUnit.MILLISECONDS.toNanos(longest));
    }

    /** Returns the pause that follows so many earlier ones. It allocates nothing, so it works when memory has run out. */
    public long nanosAfter(int earlier) {
        return earlier >= Long.numberOfLeadingZeros(firstNanos)
                ? longestNanos
                : Math.min(firstNanos << earlier, longestNanos);
    }

    public Duration after(int earlier) {
        return Duration.ofNanos(nanosAfter(earlier));
    }
}
