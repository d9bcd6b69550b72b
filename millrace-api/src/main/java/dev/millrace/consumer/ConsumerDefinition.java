package dev.millrace.consumer;

import dev.millrace.internal.limit.Names;
import dev.millrace.log.Filter;

/**
 * What a consumer is. Members that start one of the same name share its work.
 *
 * @param startsAtHead whether its very first start skips what the log holds already
 */
public record ConsumerDefinition(String name, Filter filter, EventHandler handler, boolean startsAtHead) {
    public ConsumerDefinition {
        Names.checkName("consumer", name);
    }

    /** Defines a consumer that begins with the log's first event. */
    public static ConsumerDefinition of(String name, Filter filter, EventHandler handler) {
        return new ConsumerDefinition(name, filter, handler, false);
    }

    /** Begins after the events that the log holds when the consumer first starts. Later starts go on where it was. */
    public ConsumerDefinition startingAtHead() {
        return new ConsumerDefinition(name, filter, handler, true);
    }
}
