package dev.millrace.internal.removal;

import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.log.EventLog;
import dev.millrace.internal.log.notice.Floors;
import dev.millrace.internal.log.notice.Notices;
import dev.millrace.log.Append;
import dev.millrace.log.Position;
import dev.millrace.log.Version;
import dev.millrace.log.VersionConflictException;
import dev.millrace.spi.log.Removal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * Changes the log's events, in one of the turns that members take. A turn begins and ends with an event of {@link Floors}. The first
 * tells every reader before anything changes, and the store removes only while it is the last, so a member that has lost its turn
 * changes nothing.
 */
record RemovalTurn(EventLog log) {

    /** Appends new floors, unless they have changed since they were read. Returns the result, unless yet others have followed. */
    Optional<Notices> announce(Notices seen, Floors floors) {
        try {
            Position position = log.appendOwn(
                            List.of(new Append(SystemStreams.FLOORS, seen.sameFloors(), List.of(floors.toEvent()))),
                            List.of())
                    .position();
            log.head();
            return Optional.of(log.reader().notices())
                    .filter(now -> now.floorsPosition().equals(position));
        } catch (VersionConflictException anotherWasFirst) {
            return Optional.empty();
        }
    }

    /**
     * Takes a whole turn, and returns false if it was another member's.
     *
     * @param opening what readers must know first
     * @param evidence the last event on which the removals rest, which a failover may have lost since
     * @param closing notes what has been done
     */
    boolean take(
            Notices seen, Floors opening, Position evidence, List<Removal> removals, UnaryOperator<Floors> closing) {
        Notices open = announce(seen, opening.withOpen(true)).orElse(null);
        if (open == null) {
            return false;
        }
        boolean isDone = log.reader().has(evidence) && remove(open, removals);
        return close(open, isDone ? closing.apply(open.floors()) : open.floors()) && isDone;
    }

    /** Ends a turn, this member's or one that was abandoned, and deletes the earlier floors. */
    boolean close(Notices open, Floors floors) {
        Optional<Notices> closed = announce(open, floors.withOpen(false));
        closed.ifPresent(now -> {
            Map<Position, Removal> earlier = new TreeMap<>();
            log.store()
                    .readBelow(
                            Map.of(SystemStreams.FLOORS, new Version(now.floorsVersion())),
                            event -> earlier.put(event.position(), Removal.deleting(event)));
            remove(now, List.copyOf(earlier.values()));
        });
        return closed.isPresent();
    }

    private boolean remove(Notices turn, List<Removal> removals) {
        for (int done = 0; done < removals.size(); done += Limits.APPEND_EVENTS) {
            if (!log.store()
                    .remove(
                            turn.floorsPosition(),
                            removals.subList(done, Math.min(done + Limits.APPEND_EVENTS, removals.size())))) {
                return false;
            }
        }
        return true;
    }
}
