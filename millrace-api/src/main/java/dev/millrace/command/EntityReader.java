package dev.millrace.command;

import dev.millrace.log.AsOf;
import dev.millrace.log.Position;
import java.time.Instant;
import java.util.Optional;

/** Reads entities straight from the log, so it is never behind. It is immutable. */
public interface EntityReader<T> {

    /** Returns an entity's state, or nothing if that is null. */
    Optional<T> get(String id);

    /** Returns a reader of states as they were. A position that is not this log's fails with {@code unknown_position}. */
    EntityReader<T> asOf(AsOf moment);

    default EntityReader<T> asOf(Position position) {
        return asOf(AsOf.position(position));
    }

    default EntityReader<T> asOf(Instant time) {
        return asOf(AsOf.time(time));
    }
}
