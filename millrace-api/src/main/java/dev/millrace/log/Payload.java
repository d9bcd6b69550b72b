package dev.millrace.log;

import dev.millrace.internal.event.EventPayload;
import dev.millrace.json.Json;

/** What an event carries: a JSON value, or bytes that Millrace does not read. Applications do not implement it. */
public interface Payload {
    static Payload of(Json json) {
        return EventPayload.of(json);
    }

    /** Wraps bytes, which the caller must not change afterwards. */
    static Payload binary(byte[] bytes) {
        return EventPayload.binary(bytes);
    }

    boolean isBinary();

    /** Returns the JSON value; of a binary payload, JSON's null. */
    Json json();

    /** Returns the bytes or the JSON text itself, which the caller must not change. */
    byte[] bytes();
}
