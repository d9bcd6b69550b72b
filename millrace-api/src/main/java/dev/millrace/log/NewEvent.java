package dev.millrace.log;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.event.EventClasses;
import dev.millrace.internal.event.EventPayload;
import dev.millrace.internal.event.Metadata;
import dev.millrace.internal.event.NewEvents;
import dev.millrace.internal.event.SchemaVersions;
import dev.millrace.internal.event.Tags;
import dev.millrace.internal.json.Mapping;
import dev.millrace.internal.json.Times;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.limit.Names;
import dev.millrace.json.Json;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An event to append. Give it an id to make a retry safe: an id counts once in its stream.
 *
 * @param id null for a new UUID
 * @param time null for the time of the append
 * @param tags up to 32, each limited as an id is
 */
public record NewEvent(
        @Nullable String id,
        String type,
        Payload payload,
        Json metadata,
        @Nullable Instant time,
        Set<String> tags) {

    public NewEvent {
        tags = Tags.checked(tags);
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

    /** Makes an event without tags. */
    public NewEvent(@Nullable String id, String type, Payload payload, Json metadata, @Nullable Instant time) {
        this(id, type, payload, metadata, time, Set.of());
    }

    /** Makes a copy of an event that has been read, with its id, time, metadata and tags. */
    public static NewEvent copyOf(Event event) {
        return new NewEvent(event.id(), event.type(), event.payload(), event.metadata(), event.time(), event.tags());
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
        return new NewEvent(null, type, payload, Json.EMPTY_OBJECT, null, Tags.of(data));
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
        return new NewEvent(id, type, payload, metadata, time, tags);
    }

    /** Sets the metadata. The schema version, correlation id and causation id that the event has are kept. */
    public NewEvent withMetadata(Object metadata) {
        NewEvent changed = replacing(Json.of(metadata));
        for (String name : List.of(Metadata.CORRELATION_ID, Metadata.CAUSATION_ID)) {
            Optional<String> kept = Metadata.string(this.metadata, name);
            if (kept.isPresent()) {
                changed = changed.replacing(Metadata.withDefault(changed.metadata, name, kept.get()));
            }
        }
        int version = SchemaVersions.in(this.metadata);
        return version == 1 ? changed : changed.withSchemaVersion(version);
    }

    /** Adds tags to those that the event has. */
    public NewEvent withTags(String... more) {
        return withTags(Arrays.asList(more));
    }

    /** Adds tags to those that the event has. */
    public NewEvent withTags(Collection<String> more) {
        Set<String> all = new LinkedHashSet<>(tags);
        all.addAll(more);
        return new NewEvent(id, type, payload, metadata, time, all);
    }

    /** Sets the correlation id, which is kept in the metadata as {@code $correlationId}. */
    public NewEvent withCorrelationId(String correlationId) {
        return replacing(Metadata.with(metadata, Metadata.CORRELATION_ID, Json.of(correlationId)));
    }

    /**
     * Makes another event's id the causation id, which is kept in the metadata as {@code $causationId}. The correlation id becomes
     * that event's, or its id if it has none.
     */
    public NewEvent causedBy(Event cause) {
        return replacing(Metadata.with(metadata, Metadata.CAUSATION_ID, Json.of(cause.id())))
                .withCorrelationId(cause.correlationId().orElse(cause.id()));
    }

    /**
     * Says which form the data has, for {@link Events#upcast}; by default the first. An event that is made of its type's
     * class always gets the newest version. It is kept in the metadata, as {@code $schemaVersion}.
     */
    public NewEvent withSchemaVersion(int version) {
        return new NewEvent(
                id, type, payload, SchemaVersions.set(metadata, SchemaVersions.checked(version)), time, tags);
    }

    public NewEvent withTime(Instant time) {
        return new NewEvent(id, type, payload, metadata, time, tags);
    }

    private NewEvent replacing(Json metadata) {
        return new NewEvent(id, type, payload, metadata, time, tags);
    }
}
