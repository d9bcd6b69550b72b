package dev.millrace.log;

import dev.millrace.internal.event.NewEvents;
import dev.millrace.internal.json.Mapping;
import java.util.List;

/** Events for one stream. */
public record Append(StreamId stream, Expected expected, List<NewEvent> events) {
    public Append {
        events = List.copyOf(events);
    }

    /** Makes an append of records or {@link NewEvent}s, given singly or in lists. */
    public static Append of(String stream, Expected expected, Object... events) {
        return new Append(new StreamId(stream), expected, NewEvents.allOf(events, Mapping.DEFAULT));
    }
}
