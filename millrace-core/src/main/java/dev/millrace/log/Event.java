package dev.millrace.log;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An event of the log, under its present name and in its present form if the instance has {@link Events}. Jackson writes it
 * as the HTTP API does.
 *
 * @param time when it happened, as its writer said; by default {@code recordedAt}
 * @param recordedAt when the log took it
 * @param metadata a JSON object, empty by default
 */
@JsonPropertyOrder({"stream", "version", "position", "id", "type", "time", "recordedAt", "data", "dataBase64"})
public record Event(
        StreamId stream,
        Version version,
        Position position,
        String id,
        String type,
        Instant time,
        Instant recordedAt,
        @JsonIgnore Payload payload,
        Json metadata) {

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
        return payload.reader().read(this, type);
    }

    /** Returns the version of the data's form, which is 1 until its type has an {@linkplain Events#upcast upcaster}. */
    public int schemaVersion() {
        return SchemaVersions.in(metadata);
    }

    /** Returns the bytes of payload and metadata together. */
    public int size() {
        return payload.bytes().length + metadata.size();
    }

    Event with(String type, Payload payload, Json metadata) {
        return new Event(stream, version, position, id, type, time, recordedAt, payload, metadata);
    }

    @JsonProperty("data")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    @Nullable
    Payload jsonPayload() {
        return payload.isBinary() ? null : payload;
    }

    @JsonProperty("dataBase64")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    @Nullable
    Payload binaryPayload() {
        return payload.isBinary() ? payload : null;
    }
}
