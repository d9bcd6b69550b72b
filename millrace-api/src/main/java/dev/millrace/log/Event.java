package dev.millrace.log;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.event.Blank;
import dev.millrace.internal.event.EventPayload;
import dev.millrace.internal.event.Metadata;
import dev.millrace.internal.event.SchemaVersions;
import dev.millrace.internal.event.Tags;
import dev.millrace.internal.json.Values;
import dev.millrace.json.Json;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An event of the log, under its present name and in its present form if the instance has {@link Events}. Jackson writes it
 * as the HTTP API does.
 */
@JsonPropertyOrder({
    "stream",
    "version",
    "position",
    "id",
    "type",
    "tags",
    "time",
    "recordedAt",
    "data",
    "dataBase64",
    "metadata"
})
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
public final class Event {
    private final StreamId stream;
    private final Version version;
    private final Position position;
    private final String id;
    private final String type;
    private final Instant time;
    private final Instant recordedAt;

    @JsonIgnore
    private final Payload payload;

    private final Json metadata;

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    private final Set<String> tags;

    /** Makes an event without tags. */
    public Event(
            StreamId stream,
            Version version,
            Position position,
            String id,
            String type,
            Instant time,
            Instant recordedAt,
            Payload payload,
            Json metadata) {
        this(stream, version, position, id, type, time, recordedAt, payload, metadata, Set.of());
    }

    public Event(
            StreamId stream,
            Version version,
            Position position,
            String id,
            String type,
            Instant time,
            Instant recordedAt,
            Payload payload,
            Json metadata,
            Set<String> tags) {
        this.tags = tags;
        this.stream = stream;
        this.version = version;
        this.position = position;
        this.id = id;
        this.type = type;
        this.time = time;
        this.recordedAt = recordedAt;
        this.payload = payload;
        this.metadata = metadata;
    }

    public StreamId stream() {
        return stream;
    }

    public Version version() {
        return version;
    }

    public Position position() {
        return position;
    }

    public String id() {
        return id;
    }

    public String type() {
        return type;
    }

    /** When it happened, as its writer said; by default {@code recordedAt}. */
    public Instant time() {
        return time;
    }

    /** When the log took it. */
    public Instant recordedAt() {
        return recordedAt;
    }

    public Payload payload() {
        return payload;
    }

    /** A JSON object, empty by default. */
    public Json metadata() {
        return metadata;
    }

    /** What queries and conditions find it by, in the order given. */
    public Set<String> tags() {
        return tags;
    }

    /**
     * Returns whether it has been erased, or is the last of a stream that has expired. Its data is then JSON's null, it has no
     * metadata, and no tag but a command's id.
     */
    public boolean erased() {
        return Blank.of(payload) != null;
    }

    /** Returns the id that it shares with all events that go back to one command or event. */
    public Optional<String> correlationId() {
        return Metadata.string(metadata, Metadata.CORRELATION_ID);
    }

    /** Returns the id of the command or event that caused it. */
    public Optional<String> causationId() {
        return Metadata.string(metadata, Metadata.CAUSATION_ID);
    }

    /** Returns the payload as JSON; of a binary event, JSON's null. */
    public Json data() {
        return payload.json();
    }

    /**
     * Returns the payload as an instance of the application's own type. For a sealed type, that is of the class that has
     * this event's type.
     *
     * @throws MillraceException {@code invalid_input} if the data lacks a primitive, or lacks one property and has another
     *     that the class does not know
     */
    public <T> T data(Class<T> type) {
        return EventPayload.from(payload).reader().read(this, type);
    }

    /** Returns the version of the data's form, which is 1 until its type has an {@linkplain Events#upcast upcaster}. */
    public int schemaVersion() {
        return SchemaVersions.in(metadata);
    }

    /** Returns the bytes of payload, metadata and tags together. */
    public int size() {
        return payload.bytes().length + metadata.size() + Tags.bytes(tags);
    }

    @JsonProperty("data")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    @Nullable
    Payload jsonPayload() {
        return payload.isBinary() || erased() ? null : payload;
    }

    @JsonProperty("time")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    @Nullable
    Instant timeUnlessErased() {
        return erased() ? null : time;
    }

    @JsonProperty("metadata")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    @Nullable
    Json metadataUnlessErased() {
        return erased() ? null : metadata;
    }

    @JsonProperty("erased")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    @Nullable
    Boolean trueIfErased() {
        return erased() ? Boolean.TRUE : null;
    }

    @JsonProperty("expired")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    @Nullable
    Boolean trueIfExpired() {
        return Blank.hasExpired(this) ? Boolean.TRUE : null;
    }

    @JsonProperty("dataBase64")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    @Nullable
    Payload binaryPayload() {
        return payload.isBinary() ? payload : null;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return Values.equal(this, other);
    }

    @Override
    public int hashCode() {
        return Values.hash(this);
    }

    @Override
    public String toString() {
        return Values.describe(this);
    }
}
