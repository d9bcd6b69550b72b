package dev.millrace.log;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import dev.millrace.json.Times;
import dev.millrace.limit.Limits;
import dev.millrace.limit.Names;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An event to append. Give it an id to make a retry safe: an id counts once in its stream.
 *
 * @param id null for a new UUID
 * @param time null for the time of the append
 */
public record NewEvent(
        @Nullable String id,
        String type,
        Payload payload,
        Json metadata,
        @Nullable Instant time) {
    public NewEvent {
        if (id != null) {
            Names.checkId("event id", id);
        }
        Names.checkId("event type", type);
        if (!metadata.isObject()) {
            throw new MillraceException(Code.INVALID_INPUT, "an event's metadata must be a JSON object");
        }
        if (time != null && !Times.isInRange(time)) {
            throw new MillraceException(Code.INVALID_INPUT, "an event's time must lie in the years 0000 to 9999");
        }
        long size = size(payload, metadata);
        if (size > Limits.EVENT_BYTES) {
            throw new MillraceException(
                    Code.TOO_LARGE,
                    "the event has " + size + " bytes and the limit is 1 MiB; split it, or store the bulk elsewhere");
        }
    }

    /** Makes an event of a record, whose type is named by {@link EventType}. A {@code NewEvent} is returned as it is. */
    public static NewEvent of(Object data) {
        return data instanceof NewEvent event ? event : of(typeOf(data.getClass()), data);
    }

    /** Makes an event of a {@link Payload}, a {@link Json} or anything that {@link Json#of} converts. */
    public static NewEvent of(String type, @Nullable Object data) {
        Payload payload = data instanceof Payload given ? given : Payload.of(Json.of(data));
        return new NewEvent(null, type, payload, Json.EMPTY_OBJECT, null);
    }

    /** Returns the event type of a class: its {@link EventType}, or else its simple name. */
    public static String typeOf(Class<?> type) {
        EventType named = type.getAnnotation(EventType.class);
        return named == null ? type.getSimpleName() : named.value();
    }

    public NewEvent withId(String id) {
        return new NewEvent(id, type, payload, metadata, time);
    }

    public NewEvent withMetadata(Object metadata) {
        return new NewEvent(id, type, payload, Json.of(metadata), time);
    }

    public NewEvent withTime(Instant time) {
        return new NewEvent(id, type, payload, metadata, time);
    }

    /** Returns the bytes that count towards the limits. */
    long size() {
        return size(payload, metadata);
    }

    private static long size(Payload payload, Json metadata) {
        return (long) payload.bytes().length + (metadata.equals(Json.EMPTY_OBJECT) ? 0 : metadata.size());
    }
}
