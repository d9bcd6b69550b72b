package dev.millrace.internal.log.read;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.ReadMemory;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Matches;
import dev.millrace.log.Position;
import dev.millrace.spi.log.Clause;
import dev.millrace.spi.log.LogReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Walks the events that may match some clauses, in log order. For one thread.
 *
 * <p>Tags are indexed by the append. Types are not, so that appends without tags pay for no index. Instead, a walk for a type
 * indexes the stretch that it has to scan, and later walks scan only what has been appended since.
 */
public final class CandidateCursor {

    private static final int SCANNED_EVENTS = 2_048;

    /** A shorter stretch is not worth a write. */
    private static final int INDEXED_EVENTS = 128;

    private static final int INDEXED_BYTES = 256 << 10;

    private final LogReader store;
    private List<Clause> clauses;
    private @Nullable Position indexedThrough;
    private boolean mayIndex = true;
    private Position head;
    private boolean isAtEnd;

    public CandidateCursor(LogReader store, List<Clause> clauses) {
        this.store = store;
        this.clauses = clauses;
        this.head = clauses.stream().map(Clause::after).reduce(Position.END, Position::min);
    }

    /** Returns the position up to which every candidate has been given. */
    public Position head() {
        return head;
    }

    public boolean isAtEnd() {
        return isAtEnd;
    }

    /** Goes on with only some of the clauses. */
    public void retain(List<Clause> fewer) {
        clauses = fewer;
    }

    /** Returns the next candidates, perhaps none, and perhaps more than were wanted. */
    public List<Event> next(int wanted) {
        Position scanAfter = Position.END;
        for (Clause clause : clauses) {
            if (clause.tags().isEmpty()) {
                scanAfter = scanAfter.min(
                        clause.types().isEmpty()
                                ? clause.after()
                                : clause.after().max(indexedThrough()));
            }
        }
        return scanAfter.isAfter(head) ? lookUp(wanted, scanAfter) : scan(wanted);
    }

    private List<Event> lookUp(int wanted, Position last) {
        List<Clause> indexed = new ArrayList<>();
        for (Clause clause : clauses) {
            Position after = clause.after().max(head);
            if (!clause.tags().isEmpty()) {
                indexed.add(new Clause(clause.tags(), clause.types(), after));
            } else if (last.isAfter(after)) {
                clause.types()
                        .forEach(type -> indexed.add(new Clause(List.of(Clause.tagOfType(type)), Set.of(), after)));
            }
        }
        Matches found = store.find(indexed, wanted, ReadMemory.BATCH_BYTES);
        isAtEnd = found.end() && !found.head().isAfter(last);
        head = found.head().min(last);
        return found.events().stream()
                .filter(event -> !event.position().isAfter(last))
                .toList();
    }

    private List<Event> scan(int wanted) {
        boolean takesAll = clauses.stream()
                .anyMatch(clause -> clause.tags().isEmpty() && clause.types().isEmpty());
        List<Event> events =
                store.read(head.next(), Direction.FORWARD, takesAll ? wanted : SCANNED_EVENTS, ReadMemory.BATCH_BYTES);
        isAtEnd = events.isEmpty();
        if (!isAtEnd) {
            if (mayIndex && head.equals(indexedThrough)) {
                index(events);
            }
            head = events.get(events.size() - 1).position();
        }
        return events;
    }

    private void index(List<Event> events) {
        if (events.size() < INDEXED_EVENTS
                && events.stream().mapToLong(Event::size).sum() < INDEXED_BYTES) {
            return;
        }
        try {
            store.indexTypes(head, events);
            // Another walk may have been first, and got further.
            indexedThrough = null;
        } catch (MillraceException e) {
            if (e.service().isEmpty()) {
                throw e;
            }
            // A store that is full can still be read.
            mayIndex = false;
        }
    }

    private Position indexedThrough() {
        if (indexedThrough == null) {
            indexedThrough = store.typesIndexedThrough();
        }
        return indexedThrough;
    }
}
