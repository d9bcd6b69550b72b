package dev.millrace.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.spi.log.EventCodec;
import dev.millrace.spi.log.Posting;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The log's keys and values, format 2. Numbers are 8 bytes, big-endian. No id holds a control character, so one ends a
 * stream's id.
 *
 * <pre>
 * family    key                    value
 * events    position               version, body
 * default   stream, 1, version     position
 * default   stream, 2, event id    position
 * default   0, "id"                the log's id
 * default   0, "gap", position     the next position, where that is not one more
 * default   0, "tag", tag, 0, position   a {@link Posting}'s value
 * default   0, "through"           the position up to which types are indexed
 * default   0, "snapshot", key     a snapshot
 * default   0, "record", name      a record, as {@link RocksCatalog} keeps it
 * </pre>
 *
 * <p>Every stream keeps the key of its version 0, so that the Bloom filters can tell that one is new. Once that event has been
 * deleted, its position is 0.
 */
final class LogKeys {
    static final String EVENTS = "events";
    static final byte[] LOG_ID = "\0id".getBytes(UTF_8);

    private static final byte[] GAPS = "\0gap".getBytes(UTF_8);
    static final byte[] TYPES_INDEXED = "\0through".getBytes(UTF_8);
    private static final byte VERSIONS = 1;
    private static final byte IDS = 2;

    private final byte[] stream;

    LogKeys(StreamId stream) {
        this.stream = stream.value().getBytes(UTF_8);
    }

    static byte[] number(long value) {
        return ByteBuffer.allocate(Long.BYTES).putLong(value).array();
    }

    /** Reads the number that a key or value ends with. */
    static long number(byte[] bytes) {
        return ByteBuffer.wrap(bytes).getLong(bytes.length - Long.BYTES);
    }

    /** Returns the key of the gap after a position. */
    static byte[] gap(long last) {
        return ByteBuffer.allocate(GAPS.length + Long.BYTES)
                .put(GAPS)
                .putLong(last)
                .array();
    }

    static boolean isGap(byte[] key) {
        return key.length == GAPS.length + Long.BYTES && Arrays.equals(key, 0, GAPS.length, GAPS, 0, GAPS.length);
    }

    static byte[] posting(String tag, long position) {
        byte[] prefix = ("\0tag" + tag + "\0").getBytes(UTF_8);
        return ByteBuffer.allocate(prefix.length + Long.BYTES)
                .put(prefix)
                .putLong(position)
                .array();
    }

    /** Returns whether a key has the same tag as the key of a posting. */
    static boolean hasSameTag(byte[] key, byte[] posting) {
        int end = posting.length - Long.BYTES;
        return key.length == posting.length && Arrays.equals(key, 0, end, posting, 0, end);
    }

    static byte[] snapshot(String key) {
        return ("\0snapshot" + key).getBytes(UTF_8);
    }

    static byte[] snapshotsEnd() {
        return "\0snapshou".getBytes(UTF_8);
    }

    static byte[] eventValue(Version version, byte[] body) {
        return ByteBuffer.allocate(Long.BYTES + body.length)
                .putLong(version.value())
                .put(body)
                .array();
    }

    static Event event(long position, byte[] value) {
        ByteBuffer in = ByteBuffer.wrap(value);
        return EventCodec.decode(new Version(in.getLong()), new Position(position, 0), in);
    }

    /** Returns a key above all of a stream's, and below all of the next stream's. */
    static byte[] beyond(String stream) {
        return (stream + (char) (IDS + 1)).getBytes(UTF_8);
    }

    /** Returns the id of the stream that a key belongs to. */
    static String streamOf(byte[] key) {
        int end = 0;
        while (key[end] != VERSIONS && key[end] != IDS) {
            end++;
        }
        return new String(key, 0, end, UTF_8);
    }

    byte[] stream() {
        return stream;
    }

    byte[] version(long version) {
        return key(VERSIONS, number(version));
    }

    byte[] id(String id) {
        return key(IDS, id.getBytes(UTF_8));
    }

    boolean isVersion(byte[] key) {
        return key.length > stream.length
                && key[stream.length] == VERSIONS
                && Arrays.equals(key, 0, stream.length, stream, 0, stream.length);
    }

    private byte[] key(byte kind, byte[] rest) {
        return ByteBuffer.allocate(stream.length + 1 + rest.length)
                .put(stream)
                .put(kind)
                .put(rest)
                .array();
    }
}
