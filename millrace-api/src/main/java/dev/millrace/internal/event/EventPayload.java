package dev.millrace.internal.event;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Lazy;
import dev.millrace.internal.json.Mapping;
import dev.millrace.json.Json;
import dev.millrace.log.Payload;
import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A payload that also knows the value that it was written from, or the instance that has read it. */
public final class EventPayload implements Payload {
    private final Supplier<byte[]> bytes;
    private final boolean binary;
    private final @Nullable SourceValue origin;
    private final @Nullable EventMapping reader;

    /** Only for {@link EventCache}. */
    volatile @Nullable SoftReference<EventCache> cache;

    /** The application's value that a payload was written from. Another instance's modules may write it differently. */
    private record SourceValue(Object value, Mapping mapping) {}

    private record Blanked(Blank blank) implements Supplier<byte[]> {
        @Override
        public byte[] get() {
            return Json.NULL.bytes();
        }
    }

    private record Encoded(Json json) implements Supplier<byte[]> {
        @Override
        public byte[] get() {
            return json.bytes();
        }
    }

    private EventPayload(
            Supplier<byte[]> bytes, boolean binary, @Nullable SourceValue origin, @Nullable EventMapping reader) {
        this.bytes = bytes;
        this.binary = binary;
        this.origin = origin;
        this.reader = reader;
    }

    public static EventPayload of(Json json) {
        return new EventPayload(new Encoded(json), false, null, null);
    }

    static EventPayload blank(Blank blank) {
        return new EventPayload(new Blanked(blank), false, null, null);
    }

    @Nullable
    Blank blank() {
        return bytes instanceof Blanked blanked ? blanked.blank : null;
    }

    public static EventPayload from(Payload payload) {
        return payload instanceof EventPayload own
                ? own
                : payload.isBinary() ? binary(payload.bytes()) : of(payload.json());
    }

    public static EventPayload binary(byte[] bytes) {
        return new EventPayload(new Encoded(Json.trusted(bytes)), true, null, null);
    }

    /** Writes a value. If that fails, it is thrown only on use, since the modules of the log that it goes to may do better. */
    public static EventPayload ofValue(Object value, Mapping mapping) {
        Supplier<byte[]> bytes;
        try {
            bytes = new Encoded(
                    mapping.write(value, EventClasses.classOf(value)).json());
        } catch (MillraceException refusal) {
            bytes = () -> {
                throw refusal;
            };
        }
        return new EventPayload(bytes, false, new SourceValue(value, mapping), null);
    }

    /** Makes the JSON when it is first asked for. */
    static EventPayload lazy(Supplier<Json> json, EventMapping reader) {
        var made = new Lazy<>(json);
        return new EventPayload(() -> made.get().bytes(), false, null, reader);
    }

    @Override
    public boolean isBinary() {
        return binary;
    }

    @Override
    public Json json() {
        return binary ? Json.NULL : Json.trusted(bytes());
    }

    @Override
    public byte[] bytes() {
        return bytes.get();
    }

    /** Returns whether {@link #bytes} has nothing left to do, and cannot fail. */
    public boolean isReady() {
        return bytes instanceof Encoded || bytes instanceof Blanked;
    }

    @Nullable
    Class<?> valueClass() {
        return origin == null ? null : EventClasses.classOf(origin.value);
    }

    public EventMapping reader() {
        return reader == null ? EventMapping.DETACHED : reader;
    }

    EventPayload readBy(EventMapping reader) {
        return new EventPayload(bytes, binary, null, reader);
    }

    /** Returns the payload as an instance with this mapping stores it. */
    EventPayload writtenBy(Mapping mapping) {
        if (origin == null || origin.mapping.equals(mapping)) {
            return isReady() ? this : of(json());
        }
        if (isReady() && hasChanged(origin)) {
            throw Code.INVALID_INPUT.failure("the " + origin.value.getClass().getSimpleName()
                    + " was changed between making the event and appending it; give each event an object of its own");
        }
        return of(ofValue(origin.value, mapping).json());
    }

    /** Writes twice, since a serializer that encrypts gives another text every time. */
    private boolean hasChanged(SourceValue origin) {
        Json now = origin.mapping.writeUnchecked(origin.value);
        return !now.equals(json()) && now.equals(origin.mapping.writeUnchecked(origin.value));
    }

    @JsonValue
    Object forJackson() {
        return binary ? bytes() : json();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof EventPayload payload
                && binary == payload.binary
                && (blank() == null) == (payload.blank() == null)
                && Arrays.equals(bytes(), payload.bytes());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes());
    }

    /** Gives only the size, so that a logged event shows no payload. */
    @Override
    public String toString() {
        return isReady() ? bytes().length + " bytes" : "data";
    }
}
