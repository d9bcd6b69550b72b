package dev.millrace.log;

import dev.millrace.limit.Limits;
import java.util.ArrayList;
import java.util.List;

/** A live reader's place in the log. For one thread at a time. */
final class Cursor {
    static final int BATCH_EVENTS = 1_024;

    private final LogReader log;
    private final Filter filter;
    private Position passed;
    private boolean isAtHead;

    Cursor(LogReader log, Position after, Filter filter) {
        this.log = log;
        this.filter = filter;
        this.passed = after;
    }

    /** Reads one batch, and returns up to so many matches from it. There may be none, though more of the log follows. */
    List<Event> advance(int maxMatches) {
        int wanted = filter.equals(Filter.ALL) ? maxMatches : BATCH_EVENTS;
        List<Event> read = log.read(passed.next(), Direction.FORWARD, wanted, Limits.APPEND_BYTES);
        isAtHead = read.isEmpty();
        List<Event> matches = new ArrayList<>();
        for (int i = 0; i < read.size() && matches.size() < maxMatches; i++) {
            Event event = read.get(i);
            passed = event.position();
            if (filter.matches(event)) {
                matches.add(event);
            }
        }
        return matches;
    }

    /** Returns whether the last read found nothing. */
    boolean isAtHead() {
        return isAtHead;
    }
}
