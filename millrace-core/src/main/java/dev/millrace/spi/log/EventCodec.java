package dev.millrace.spi.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.event.Blank;
import dev.millrace.internal.event.Tags;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Payload;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of an event, but for its version and position, which only the store knows. For back ends.
 *
 * <p>Format 1, big-endian: a byte of flags; {@code recordedAt} as 8 bytes of seconds and 4 of nanoseconds; {@code time}
 * likewise, if given; stream, id and type, each as 2 bytes of length and UTF-8; the metadata after 4 bytes of length, if there is any; then the payload, to the end. Format 2 puts
 * any tags before the payload: a byte for their number, and each as a name. A blanked event
 * has a flag, and as its payload the position of the request that erased it, in 8 and 4 bytes.
 */
public final class EventCodec {
    private static final int BINARY = 1;
    private static final int HAS_TIME = 2;
    private static final int HAS_METADATA = 4;
    private static final int HAS_TAGS = 8;
    private static final int BLANK = 16;
    private static final int EXPIRED = 32;
    private static final int INSTANT_BYTES = Long.BYTES + Integer.BYTES;

    private EventCodec() {}

    /** Writes an event that has been read, so that {@link #decode} gives it back. */
    public static byte[] encode(Event event) {
        return encode(
                event.stream(), event.id(), NewEvent.copyOf(event), event.recordedAt(), Blank.of(event.payload()));
    }

    public static byte[] encode(StreamId stream, String id, NewEvent event, Instant recordedAt) {
        // A copy of an erased event may name a position of another log.
        Blank blank = Blank.of(event.payload());
        return encode(
                stream, id, event, recordedAt, blank == null ? null : new Blank(Position.START, blank.hasExpired()));
    }

    private static byte[] encode(
            StreamId stream, String id, NewEvent event, Instant recordedAt, @Nullable Blank blank) {
        byte[][] names = {
            stream.value().getBytes(UTF_8), id.getBytes(UTF_8), event.type().getBytes(UTF_8)
        };
        byte[] payload = blank == null
                ? event.payload().bytes()
                : ByteBuffer.allocate(Long.BYTES + Integer.BYTES)
                        .putLong(blank.erasedBy().major())
                        .putInt(blank.erasedBy().minor())
                        .array();
        Instant time = blank == null ? event.time() : null;
        boolean hasMetadata = !event.metadata().equals(Json.EMPTY_OBJECT);
        int size = 1
                + (time == null ? 1 : 2) * INSTANT_BYTES
                + (hasMetadata ? Integer.BYTES + event.metadata().size() : 0)
                + payload.length;
        for (byte[] name : names) {
            size += Short.BYTES + name.length;
        }
        boolean hasTags = !event.tags().isEmpty();
        size += hasTags ? 1 + event.tags().size() * Short.BYTES + Tags.bytes(event.tags()) : 0;
        int flags = (hasTags ? HAS_TAGS : 0)
                | (blank == null ? 0 : BLANK | (blank.hasExpired() ? EXPIRED : 0))
                | (event.payload().isBinary() ? BINARY : 0)
                | (time == null ? 0 : HAS_TIME)
                | (hasMetadata ? HAS_METADATA : 0);
        ByteBuffer out = ByteBuffer.allocate(size).put((byte) flags);
        putInstant(out, recordedAt);
        if (time != null) {
            putInstant(out, time);
        }
        for (byte[] name : names) {
            putName(out, name);
        }
        if (hasMetadata) {
            out.putInt(event.metadata().size()).put(event.metadata().bytes());
        }
        if (hasTags) {
            out.put((byte) event.tags().size());
            event.tags().forEach(tag -> putName(out, tag.getBytes(UTF_8)));
        }
        return out.put(payload).array();
    }

    /** Reads an event from all that remains in a buffer, and keeps no reference to the buffer. */
    public static Event decode(Version version, Position position, ByteBuffer body) {
        int flags = body.get();
        Instant recordedAt = instant(body);
        Instant time = (flags & HAS_TIME) == 0 ? recordedAt : instant(body);
        var stream = new StreamId(name(body));
        String id = name(body);
        String type = name(body);
        Json metadata = (flags & HAS_METADATA) == 0 ? Json.EMPTY_OBJECT : Json.trusted(bytes(body, body.getInt()));
        Set<String> tags = (flags & HAS_TAGS) == 0 ? Set.of() : tags(body);
        return new Event(stream, version, position, id, type, time, recordedAt, payload(flags, body), metadata, tags);
    }

    private static Payload payload(int flags, ByteBuffer in) {
        if ((flags & BLANK) != 0) {
            return new Blank(new Position(in.getLong(), in.getInt()), (flags & EXPIRED) != 0).payload();
        }
        byte[] data = bytes(in, in.remaining());
        return (flags & BINARY) == 0 ? Payload.of(Json.trusted(data)) : Payload.binary(data);
    }

    private static Set<String> tags(ByteBuffer in) {
        Set<String> tags = new LinkedHashSet<>();
        for (int left = in.get(); left > 0; left--) {
            tags.add(name(in));
        }
        return Collections.unmodifiableSet(tags);
    }

    private static void putName(ByteBuffer out, byte[] name) {
        out.putShort((short) name.length).put(name);
    }

    private static void putInstant(ByteBuffer out, Instant instant) {
        out.putLong(instant.getEpochSecond()).putInt(instant.getNano());
    }

    private static Instant instant(ByteBuffer in) {
        return Instant.ofEpochSecond(in.getLong(), in.getInt());
    }

    private static String name(ByteBuffer in) {
        return new String(bytes(in, in.getShort()), UTF_8);
    }

    private static byte[] bytes(ByteBuffer in, int length) {
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }
}
