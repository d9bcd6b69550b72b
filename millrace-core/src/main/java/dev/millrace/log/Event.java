package dev.millrace.log;

import dev.millrace.json.Json;
import java.time.Instant;

/**
 * An event as the log holds it.
 *
 * @param time when it happened, as its writer said; by default {@code recordedAt}
 * @param recordedAt when the log took it
 * @param metadata a JSON object, empty by default
 */
public record Event(
        StreamId stream,
        Version version,
        Position position,
        String id,
        String type,
        Instant time,
        Instant recordedAt,
        Payload payload,
        Json metadata) {

    /** Returns the payload as JSON; of a binary event, JSON's null. */
    public Json data() {
        return payload.json();
    }

    /** Returns the payload as an instance of the application's own type. */
    public <T> T data(Class<T> type) {
        return data().as(type);
    }

    /** Returns the bytes of payload and metadata together. */
    public int size() {
        return payload.bytes().length + metadata.size();
    }
}
