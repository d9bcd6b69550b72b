package dev.millrace.internal.follower;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** A token bucket. For one thread. */
final class Throttle {
    /** The most that an idle follower saves up, and so the most by which any stretch of time exceeds the rate. */
    private static final double BURST_SECONDS = 0.25;

    private static final double NANOS_PER_SECOND = 1e9;

    private final InstantSource clock;
    private Instant filledAt;
    private double tokens;

    Throttle(InstantSource clock) {
        this.clock = clock;
        this.filledAt = clock.instant();
    }

    /** Returns how many items may be taken now. */
    int allowance(Pace pace) {
        Instant now = clock.instant();
        double seconds = Math.max(0, Duration.between(filledAt, now).toNanos() / NANOS_PER_SECOND);
        filledAt = now;
        Double rate = pace.perSecond();
        if (pace.paused() || rate == null) {
            tokens = 0;
            return pace.paused() ? 0 : Integer.MAX_VALUE;
        }
        tokens = Math.min(tokens + seconds * rate, 1 + rate * BURST_SECONDS);
        return (int) Math.max(0, tokens);
    }

    void spend(Pace pace, double items) {
        if (pace.perSecond() != null) {
            tokens -= items;
        }
    }
}
