package dev.millrace.log;

import java.time.Instant;

/** A moment of the log's past. The events up to the first that lies beyond it are what there was then. */
public sealed interface AsOf {

    /** Includes the event at this position. */
    static AsOf position(Position position) {
        return new AtPosition(position);
    }

    /** Goes by {@link Event#recordedAt}, and includes the events of this very instant. */
    static AsOf time(Instant time) {
        return new AtTime(time);
    }

    /** Returns whether an event with this position and {@code recordedAt} was there. */
    boolean includes(Position position, Instant recordedAt);

    /** A moment named by a position. */
    record AtPosition(Position last) implements AsOf {
        @Override
        public boolean includes(Position position, Instant recordedAt) {
            return !position.isAfter(last);
        }
    }

    /** A moment named by a time. */
    record AtTime(Instant last) implements AsOf {
        @Override
        public boolean includes(Position position, Instant recordedAt) {
            return !recordedAt.isAfter(last);
        }
    }
}
