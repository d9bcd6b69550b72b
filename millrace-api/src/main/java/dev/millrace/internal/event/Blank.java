package dev.millrace.internal.event;

import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Payload;
import dev.millrace.log.Position;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Why an event has no data, metadata or tags any more.
 *
 * @param erasedBy the position of the request; the log's start if the event has expired, or came into this log blank
 * @param hasExpired whether it was retention that blanked it, as its stream's last event
 */
public record Blank(Position erasedBy, boolean hasExpired) {
    public static final Blank ERASED = new Blank(Position.START, false);
    public static final Blank EXPIRED = new Blank(Position.START, true);

    /** Returns null for an event that has its data. */
    public static @Nullable Blank of(Payload payload) {
        return payload instanceof EventPayload own ? own.blank() : null;
    }

    public static boolean hasExpired(Event event) {
        return EXPIRED.equals(of(event.payload()));
    }

    public Payload payload() {
        return EventPayload.blank(this);
    }

    /** Returns what remains of an event. A command's id stays, so that a late retry does not run the command again. */
    public Event applyTo(Event event) {
        return new Event(
                event.stream(),
                event.version(),
                event.position(),
                event.id(),
                event.type(),
                event.recordedAt(),
                event.recordedAt(),
                payload(),
                Json.EMPTY_OBJECT,
                event.tags().stream().filter(Tags::isCommand).collect(Collectors.toUnmodifiableSet()));
    }
}
