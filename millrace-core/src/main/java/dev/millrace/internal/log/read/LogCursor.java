package dev.millrace.internal.log.read;

import dev.millrace.failure.Code;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.log.notice.Floor;
import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A live reader's place in the log. For one thread at a time. */
public final class LogCursor {
    static final int BATCH_EVENTS = 1_024;

    private final RedactedLog log;
    private final Filter filter;
    private final EventMapping mapping;

    /** Matches of the last batch that were not yet asked for. Reading them again for each request would be quadratic. */
    private final Queue<Event> surplus = new ArrayDeque<>();

    private Position passed;

    /** While there is a surplus, the place before it. */
    private Position returned = Position.START;

    /** What retention deletes up to here is not missed: a reader from the start takes what is left of what the log held then. */
    private @Nullable Position forgiven;

    private long readAtMark;
    private boolean isAtHead;
    private long checkedAtRewinds = -1;

    public LogCursor(RedactedLog log, Position after, Filter filter, EventMapping mapping) {
        this.log = log;
        this.mapping = mapping;
        this.filter = filter;
        this.passed = after;
        this.forgiven = after.equals(Position.START) ? null : after;
    }

    /** Returns up to so many matches, reading at most one batch. There may be none, though more of the log follows. */
    List<Event> advance(int maxMatches) {
        if (!surplus.isEmpty() && readAtMark != log.noticeMark()) {
            // Some may have been erased since they were read.
            passed = returned;
            surplus.clear();
            isAtHead = false;
        }
        if (surplus.isEmpty()) {
            forgiven = forgiven == null ? log.head() : forgiven;
            readAtMark = log.noticeMark();
            int wanted = filter.equals(Filter.ALL) ? maxMatches : BATCH_EVENTS;
            List<Event> read = log.read(passed.next(), Direction.FORWARD, wanted, Limits.EVENT_BYTES);
            checkPlace();
            checkNothingMissed();
            List<Event> selected = new ArrayList<>();
            long bytes = 0;
            for (Event event : read) {
                Event match = mapping.select(filter, event);
                if (match != null) {
                    selected.add(match);
                    bytes += LogPages.footprint(event);
                }
            }
            // If this is refused, the cursor has not moved, and the batch can be read again.
            ReadScope.current().memory().add(bytes);
            surplus.addAll(selected);
            returned = passed;
            isAtHead = read.isEmpty();
            passed = isAtHead ? passed : read.get(read.size() - 1).position();
        }
        List<Event> matches = new ArrayList<>();
        while (!surplus.isEmpty() && matches.size() < maxMatches) {
            returned = surplus.element().position();
            matches.add(surplus.remove());
        }
        return matches;
    }

    /** Refuses to go on if retention has deleted events that the reader has yet to get. */
    public void checkNothingMissed() {
        if (forgiven != null) {
            List<Floor> above = log.notices().floors().above(passed.max(forgiven), filter);
            if (!above.isEmpty()) {
                Floor floor = Collections.max(above, Comparator.comparing(Floor::deleted));
                throw Code.HISTORY_EXPIRED.failure("retention has deleted events of " + floor.describe()
                        + " that this subscriber has not had, up to position " + floor.deleted()
                        + "; subscribe from the start to get what is left, or after that position");
            }
        }
    }

    /** Goes on for a reader that began when the head was here. */
    public LogCursor forgiving(Position since) {
        forgiven = since;
        return this;
    }

    /** Returns the position after which a new cursor would go on. */
    Position place() {
        return surplus.isEmpty() ? passed : returned;
    }

    /** Returns whether the last read found nothing. */
    boolean isAtHead() {
        return isAtHead;
    }

    Position head() {
        return log.head();
    }

    /** Returns whether every match up to a position has been returned. */
    boolean hasReturned(Position position) {
        Event next = surplus.peek();
        return next == null ? !position.isAfter(passed) : next.position().isAfter(position);
    }

    /** Refuses to go on from an event that the log never had, or has lost. */
    private void checkPlace() {
        long rewinds = log.rewinds();
        if (rewinds != checkedAtRewinds) {
            PositionCheck.check(log, passed);
            checkedAtRewinds = rewinds;
        }
    }
}
