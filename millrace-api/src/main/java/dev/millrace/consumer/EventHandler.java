package dev.millrace.consumer;

import dev.millrace.log.Event;

/**
 * Handles a consumer's events, on each member one at a time unless the consumer has several threads. Each event arrives at least once, and in order within its
 * stream; after a crash or a change of members some arrive again.
 */
@FunctionalInterface
public interface EventHandler {
    /** Handles one event. If this throws, the event is tried again, and only its own stream waits for it. */
    void handle(Event event) throws Exception;
}
