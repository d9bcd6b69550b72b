package dev.millrace.internal.log.append;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.log.read.CandidateCursor;
import dev.millrace.internal.log.read.PositionCheck;
import dev.millrace.internal.log.read.StoredCriteria;
import dev.millrace.log.ConditionFailedException;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.spi.log.Clause;
import dev.millrace.spi.log.LogReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request's condition that no event matches, and what has been found out about it. For one thread at a time. */
final class PendingCondition {

    private static final int CANDIDATES_AT_ONCE = 64;

    /** How many steps that settle nothing the other appends wait for. */
    private static final int IDLE_STEPS = 4;

    private final StoredCriteria query;
    private final Position given;

    /** No event between the given position and this one matches. */
    private Position checkedThrough;

    private @Nullable MillraceException failure;
    private boolean isSlow;

    PendingCondition(StoredCriteria query, Position after) {
        this.query = query;
        this.given = after;
        this.checkedThrough = after;
    }

    /**
     * Checks conditions against the log as it is, in one walk, which leaves the store only what comes later to check.
     *
     * @param mayTakeLong if not, the walk soon ends, and the conditions that it was at are marked as slow
     */
    static void checkAll(LogReader store, List<PendingCondition> conditions, boolean mayTakeLong) {
        List<PendingCondition> unsettled = conditions.stream()
                .filter(condition -> !condition.hasFailed() && (mayTakeLong || !condition.isSlow))
                .toList();
        if (unsettled.isEmpty()) {
            return;
        }
        long rewinds = store.rewinds();
        List<PendingCondition> open = new ArrayList<>(unsettled);
        var cursor = new CandidateCursor(store, clausesOf(open));
        for (int idle = 0; !open.isEmpty() && !cursor.isAtEnd() && (mayTakeLong || idle < IDLE_STEPS); ) {
            int before = open.size();
            for (Event event : cursor.next(CANDIDATES_AT_ONCE)) {
                open.removeIf(condition -> condition.failsOn(event));
            }
            idle += open.size() == before ? 1 : 0;
            cursor.retain(clausesOf(open));
        }
        if (rewinds != store.rewinds()) {
            for (PendingCondition condition : unsettled) {
                condition.checkedThrough = condition.given;
                condition.failure = null;
            }
            checkAll(store, unsettled, mayTakeLong);
            return;
        }
        // Afterwards, since the walk is what finds out that the log has been put back.
        Map<Position, Boolean> known = new HashMap<>();
        for (PendingCondition condition : unsettled) {
            if (!known.computeIfAbsent(condition.given, store::has)) {
                condition.failure = PositionCheck.unknown(condition.given);
            }
            condition.isSlow =
                    !cursor.isAtEnd() && !condition.hasFailed() && !condition.checkedThrough.isAfter(cursor.head());
            Position reached = condition.checkedThrough.max(cursor.head());
            condition.checkedThrough = known.computeIfAbsent(reached, store::has) ? reached : condition.given;
        }
    }

    static ConditionFailedException failedOn(StreamId stream, String type) {
        return new ConditionFailedException("an event of type " + type + " in stream " + stream
                + " matches the append's condition, so nothing was written; read again and decide anew");
    }

    static ConditionFailedException overtakenByErasure() {
        return new ConditionFailedException(
                "an erasure was requested after the events were read, so nothing was written; read again and decide anew");
    }

    Position given() {
        return given;
    }

    /** Returns whether it rests on a read, rather than ruling out a match anywhere. */
    boolean hasRead() {
        return !given.equals(Position.START);
    }

    StoredCriteria query() {
        return query;
    }

    List<Clause> clauses() {
        return query.clauses(checkedThrough);
    }

    boolean hasFailed() {
        return failure != null;
    }

    boolean isSlow() {
        return isSlow;
    }

    /** Throws what {@link #checkAll} has found. */
    void checkHolds() {
        if (failure != null) {
            throw failure;
        }
    }

    private boolean failsOn(Event event) {
        if (event.position().isAfter(checkedThrough) && query.matches(event)) {
            failure = failedOn(event.stream(), event.type());
        }
        return failure != null;
    }

    private static List<Clause> clausesOf(List<PendingCondition> conditions) {
        return conditions.stream()
                .flatMap(condition -> condition.clauses().stream())
                .distinct()
                .toList();
    }
}
