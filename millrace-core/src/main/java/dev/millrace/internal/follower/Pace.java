package dev.millrace.internal.follower;

import dev.millrace.failure.Code;
import org.jspecify.annotations.Nullable;

/**
 * How fast a follower may go.
 *
 * @param perSecond for the whole cluster; null for no limit
 */
public record Pace(boolean paused, @Nullable Double perSecond) {
    public static final Pace FREE = new Pace(false, null);
    public static final Pace PAUSED = new Pace(true, null);

    /** Returns a rate if it can be a throttle's. */
    public static double checkRate(double perSecond) {
        if (!(perSecond > 0 && Double.isFinite(perSecond))) {
            throw Code.INVALID_INPUT.failure("a rate must be a number above 0; to stop, pause instead");
        }
        return perSecond;
    }
}
