package dev.millrace.log;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.event.EventClasses;
import dev.millrace.internal.event.EventPayload;
import dev.millrace.internal.event.NewEvents;
import dev.millrace.internal.event.SchemaVersions;
import dev.millrace.internal.json.Mapping;
import dev.millrace.internal.json.Times;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.limit.Names;
import dev.millrace.json.Json;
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
            throw Code.INVALID_INPUT.failure("an event's metadata must be a JSON object");
        }
        if (time != null && !Times.isInRange(time)) {
            throw Code.INVALID_INPUT.failure("an event's time must lie in the years 0000 to 9999");
        }
        long size = EventPayload.from(payload).isReady() ? NewEvents.size(payload, metadata) : 0;
        if (size > Limits.EVENT_BYTES) {
            throw Code.TOO_LARGE.failure(
                    "the event has " + size + " bytes and the limit is 1 MiB; split it, or store the bulk elsewhere");
        }
    }

    /**
     * Makes an event of a record, whose type is named by {@link EventType}. A {@code NewEvent} is returned as it is. Data
     * that would not be read back equal is refused when it is appended.
     *
     * @throws MillraceException {@code invalid_input} for a map, list, string or the like, whose class names no event
     */
    public static NewEvent of(Object data) {
        return NewEvents.of(data, Mapping.DEFAULT);
    }

    /** Makes an event of a {@link Payload}, a {@link Json} or anything that {@link Json#of} converts. */
    public static NewEvent of(String type, @Nullable Object data) {
        Payload payload = data instanceof Payload given
                ? given
                : data == null || data instanceof Json
                        ? Payload.of(Json.of(data))
                        : EventPayload.ofValue(data, Mapping.DEFAULT);
        return new NewEvent(null, type, payload, Json.EMPTY_OBJECT, null);
    }

    /**
     * Returns the event type of a class: its {@link EventType}, or else its simple name.
     *
     * @throws MillraceException {@code invalid_input} for a class of the JDK, or another that names no event
     */
    public static String typeOf(Class<?> type) {
        return EventClasses.nameOf(type);
    }

    public NewEvent withId(String id) {
        return new NewEvent(id, type, payload, metadata, time);
    }

    public NewEvent withMetadata(Object metadata) {
        var changed = new NewEvent(id, type, payload, Json.of(metadata), time);
        int version = SchemaVersions.in(this.metadata);
        return version == 1 ? changed : changed.withSchemaVersion(version);
    }

    /**
     * Says which form the data has, for {@link Events#upcast}; by default the first. An event that is made of its type's
     * class always gets the newest version. It is kept in the metadata, as {@code $schemaVersion}.
     */
    public NewEvent withSchemaVersion(int version) {
        return new NewEvent(id, type, payload, SchemaVersions.set(metadata, SchemaVersions.checked(version)), time);
    }

    public NewEvent withTime(Instant time) {
        return new NewEvent(id, type, payload, metadata, time);
    }
}
