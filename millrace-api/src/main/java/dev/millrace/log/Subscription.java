package dev.millrace.log;

import java.time.Duration;
import java.util.List;

/** A reader of the backlog and then of live events. It holds only its place, so one that stops reading costs nothing. */
public interface Subscription extends AutoCloseable {
    /**
     * Returns the next events in log order as soon as there are any, or an empty list once the time is up. For one
     * thread at a time.
     */
    List<Event> poll(Duration timeout);

    /**
     * Returns whether the polls have returned every event that the log held when this was first asked. After an answer
     * of false, the poll that catches up returns at once, even with no event. For the thread that polls.
     */
    boolean isCaughtUp();

    /** Ends the subscription. A {@link #poll} under way returns at once. */
    @Override
    void close();
}
