package dev.millrace.log;

import java.util.Arrays;
import java.util.List;

/** Events for one stream. */
public record Append(StreamId stream, Expected expected, List<NewEvent> events) {
    public Append {
        events = List.copyOf(events);
    }

    /** Makes an append of records or {@link NewEvent}s. */
    public static Append of(String stream, Expected expected, Object... events) {
        return new Append(
                new StreamId(stream),
                expected,
                Arrays.stream(events).map(NewEvent::of).toList());
    }
}
