package dev.millrace.internal.follower;

import dev.millrace.internal.limit.Limits;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogReader;
import java.util.List;
import java.util.Optional;

/** A place in the log, with the id of the event there, by which a log that has lost that event is recognised. */
public record Checkpoint(Position position, String eventId) {
    public static final Checkpoint START = new Checkpoint(Position.START, "");

    public static Checkpoint of(Event event) {
        return new Checkpoint(event.position(), event.id());
    }

    public Checkpoint max(Checkpoint other) {
        return other.position.isAfter(position) ? other : this;
    }

    /** Asks the log whether it has this very event, or had it until retention deleted it. */
    public boolean isIn(LogReader log) {
        Checkpoint found = at(log, position);
        return found.equals(this) || (found.position.equals(position) && found.eventId.isEmpty());
    }

    /** Returns the checkpoint of the last event at or before a position. That of a deleted event has an empty id. */
    public static Checkpoint at(LogReader log, Position position) {
        Checkpoint found = log.read(position, Direction.BACKWARD, 1, 1).stream()
                .findFirst()
                .map(Checkpoint::of)
                .orElse(START);
        return found.position.equals(position) || position.equals(Position.END) || !log.hasEventAt(position)
                ? found
                : new Checkpoint(position, "");
    }

    /** Returns the checkpoint from which an event is the next. */
    public static Checkpoint before(LogReader log, Event event) {
        List<Event> earlier = log.read(event.position(), Direction.BACKWARD, 2, Limits.PAGE_BYTES);
        return earlier.size() < 2 ? START : of(earlier.get(1));
    }

    /** Reads the events after this one, beginning with itself to see that the log still has it. Returns nothing if not. */
    Optional<List<Event>> readOn(LogReader log, int count, int bytes) {
        if (equals(START)) {
            return Optional.of(log.read(Position.START, Direction.FORWARD, count, bytes));
        }
        List<Event> read = log.read(position, Direction.FORWARD, count + 1, bytes);
        if (read.size() == 1 && read.get(0).size() >= bytes) {
            read = log.read(position, Direction.FORWARD, 2, read.get(0).size() + 1);
        }
        if (!read.isEmpty() && read.get(0).position().isAfter(position) && log.hasEventAt(position)) {
            return Optional.of(read.subList(0, Math.min(read.size(), count)));
        }
        return read.isEmpty() || !of(read.get(0)).equals(this)
                ? Optional.empty()
                : Optional.of(read.subList(1, read.size()));
    }
}
