package dev.millrace.internal.log.read;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogReader;

/** Checks the positions that clients bring back. */
public final class PositionCheck {
    private PositionCheck() {}

    /**
     * Refuses a position unless it is the log's start, one of its events', or the one just after either, where a page
     * goes on. Reading on from any other would skip events, or hide that some have been lost.
     *
     * @throws MillraceException {@code unknown_position}
     */
    public static void check(LogReader log, Position position) {
        if (!log.has(position)
                && !(position.minor() > 0 && log.has(new Position(position.major(), position.minor() - 1)))) {
            throw unknown(position);
        }
    }

    /** Refuses a position unless it is the log's start or one of its events'. */
    public static void checkExactly(LogReader log, Position position) {
        if (!log.has(position)) {
            throw unknown(position);
        }
    }

    public static MillraceException unknown(Position position) {
        if (position.equals(Position.END)) {
            return Code.UNKNOWN_POSITION.failure("Position.END is no event's position; give the log's head");
        }
        return Code.UNKNOWN_POSITION.failure(
                "this log has no event at position " + position + ", which comes from another log, or from before"
                        + " a restore or a failover; read again from the start, or from the head");
    }
}
