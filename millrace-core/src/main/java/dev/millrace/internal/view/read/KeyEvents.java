package dev.millrace.internal.view.read;

import dev.millrace.internal.concurrent.ReadMemory;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.log.read.CandidateCursor;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.spi.log.Clause;
import dev.millrace.spi.log.LogReader;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Walks the events that may go to one key, oldest first: its stream if the view is keyed so, otherwise the index of tags or
 * of types, and failing those the whole log. It runs no code of the view's. For one thread.
 */
final class KeyEvents {
    private static final int READ_EVENTS = 1_024;

    private final Supplier<List<Event>> source;
    private final Position last;
    private Position passed = Position.START;
    private Version nextVersion = Version.FIRST;

    /** @param last where the walk ends, inclusive */
    KeyEvents(LogReader log, Projection projection, String key, Position last) {
        this.last = last;
        if (projection.isKeyedByStream()) {
            Optional<StreamId> stream = projection.streamOf(key);
            passed = stream.isEmpty() ? Position.END : Position.START;
            source = () -> ofStream(log, stream.orElseThrow());
        } else {
            var cursor = new CandidateCursor(
                    log,
                    List.of(new Clause(
                            projection.tagsOf(key), projection.filter().types(), Position.START)));
            source = () -> ofCursor(cursor);
        }
    }

    boolean hasMore() {
        return last.isAfter(passed);
    }

    /** Returns the next candidates, perhaps none. It fails if nobody waits for the read, and lets other reads go first. */
    List<Event> next() {
        ReadScope scope = ReadScope.current();
        scope.check();
        scope.withoutPermit(() -> {});
        return source.get().stream()
                .filter(event -> !event.position().isAfter(last))
                .toList();
    }

    private List<Event> ofStream(LogReader log, StreamId stream) {
        List<Event> events =
                log.readStream(stream, nextVersion, Direction.FORWARD, READ_EVENTS, ReadMemory.BATCH_BYTES);
        nextVersion = events.isEmpty()
                ? nextVersion
                : events.get(events.size() - 1).version().next();
        passed = events.isEmpty() ? Position.END : events.get(events.size() - 1).position();
        return events;
    }

    private List<Event> ofCursor(CandidateCursor cursor) {
        List<Event> events = cursor.next(READ_EVENTS);
        passed = cursor.isAtEnd() ? Position.END : cursor.head();
        return events;
    }
}
