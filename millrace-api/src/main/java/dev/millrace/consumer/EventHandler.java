package dev.millrace.consumer;

import dev.millrace.log.Event;

/**
 * Handles a consumer's events, one at a time on each member. Each event arrives at least once, and in order within its
 * stream; after a crash or a change of members some arrive again.
 */
@FunctionalInterface
public interface EventHandler {
    /** Handles one event. If this throws, the event is tried again, and only its own stream waits for it. */
    void handle(Event event) throws Exception;
}
