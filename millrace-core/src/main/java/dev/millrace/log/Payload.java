package dev.millrace.log;

import dev.millrace.json.Json;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What an event carries: a JSON value, or bytes that Millrace does not read. */
public final class Payload {
    private final byte[] bytes;
    private final boolean binary;

    private Payload(byte[] bytes, boolean binary) {
        this.bytes = bytes;
        this.binary = binary;
    }

    public static Payload of(Json json) {
        return new Payload(json.bytes(), false);
    }

    /** Wraps bytes, which the caller must not change afterwards. */
    public static Payload binary(byte[] bytes) {
        return new Payload(bytes, true);
    }

    public boolean isBinary() {
        return binary;
    }

    /** Returns the JSON value; of a binary payload, JSON's null. */
    public Json json() {
        return binary ? Json.NULL : Json.trusted(bytes);
    }

    /** Returns the bytes or the JSON text itself, which the caller must not change. */
    public byte[] bytes() {
        return bytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Payload payload && binary == payload.binary && Arrays.equals(bytes, payload.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    /** Gives only the size, so that a logged event shows no payload. */
    @Override
    public String toString() {
        return bytes.length + " bytes";
    }
}
