package dev.millrace.internal.log.notice;

import dev.millrace.failure.Code;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.spi.log.Clause;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The data of the last event in {@link SystemStreams#FLOORS}: how far purges and retention have changed the log.
 *
 * @param isOpen whether this event's writer is removing events. It can do so only until the next event, so one at a time does
 * @param purged how many requests to erase are done
 * @param purgedThrough the position of the last of those
 * @param blanking where the purge under way goes on blanking
 */
public record Floors(boolean isOpen, long purged, Position purgedThrough, Cursor blanking, List<Floor> floors) {

    static final Floors NONE = new Floors(false, 0, Position.START, new Cursor(0, 0, 0), List.of());

    /** A request's version, the index of one of its runs, and a version in that. */
    public record Cursor(long request, int run, long version) {}

    static Floors of(Event event) {
        Floors stored = event.data().as(Floors.class);
        return stored.isOpen
                ? stored
                : stored.with(stored.floors.stream()
                        .map(floor -> floor.settled(event.position()))
                        .toList());
    }

    public NewEvent toEvent() {
        return NewEvent.of("FloorsRaised", Json.of(this));
    }

    /** Returns the floors under which events that a filter takes may have been deleted after a position. */
    public List<Floor> above(Position position, Filter filter) {
        return floors.isEmpty()
                ? List.of()
                : floors.stream()
                        .filter(floor -> floor.deleted().isAfter(position) && floor.concerns(filter))
                        .toList();
    }

    public List<Floor> concerning(Filter filter) {
        return floors.stream().filter(floor -> floor.concerns(filter)).toList();
    }

    /** Refuses a query or condition that a deleted event may have matched. */
    public void checkNoneMatched(List<Clause> clauses) {
        for (Floor floor : floors) {
            if (clauses.stream().anyMatch(floor::mayHaveMatched)) {
                throw Code.HISTORY_EXPIRED.failure("retention has deleted events of " + floor.describe()
                        + " that this query may match, so nothing can be decided on it;"
                        + " name types or tags that those streams do not have, or read what is left with a filter");
            }
        }
    }

    public Floors raising(Floor raised) {
        Map<String, Floor> byPrefix = new TreeMap<>();
        Stream.concat(floors.stream(), Stream.of(raised))
                .forEach(floor -> byPrefix.merge(floor.streams(), floor, Floor::plus));
        return with(List.copyOf(byPrefix.values()));
    }

    public Floors withOpen(boolean open) {
        return new Floors(open, purged, purgedThrough, blanking, floors);
    }

    public Floors withBlanking(Cursor next) {
        return new Floors(isOpen, purged, purgedThrough, next, floors);
    }

    public Floors withPurged(long requests, Position through) {
        return new Floors(isOpen, requests, through, blanking, floors);
    }

    private Floors with(List<Floor> changed) {
        return new Floors(isOpen, purged, purgedThrough, blanking, changed);
    }
}
