package dev.millrace.internal.log.read;

import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.limit.Limits;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** A live reader's place in the log. For one thread at a time. */
public final class LogCursor {
    static final int BATCH_EVENTS = 1_024;

    private final LogReader log;
    private final Filter filter;
    private final EventMapping mapping;

    /** Matches of the last batch that were not yet asked for. Reading them again for each request would be quadratic. */
    private final Queue<Event> surplus = new ArrayDeque<>();

    private Position passed;
    private boolean isAtHead;
    private long checkedAtRewinds = -1;

    public LogCursor(LogReader log, Position after, Filter filter, EventMapping mapping) {
        this.log = log;
        this.mapping = mapping;
        this.filter = filter;
        this.passed = after;
    }

    /** Returns up to so many matches, reading at most one batch. There may be none, though more of the log follows. */
    List<Event> advance(int maxMatches) {
        if (surplus.isEmpty()) {
            int wanted = filter.equals(Filter.ALL) ? maxMatches : BATCH_EVENTS;
            List<Event> read = log.read(passed.next(), Direction.FORWARD, wanted, Limits.EVENT_BYTES);
            checkPlace();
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
            isAtHead = read.isEmpty();
            passed = isAtHead ? passed : read.get(read.size() - 1).position();
        }
        List<Event> matches = new ArrayList<>();
        while (!surplus.isEmpty() && matches.size() < maxMatches) {
            matches.add(surplus.remove());
        }
        return matches;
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
