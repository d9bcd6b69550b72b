package dev.millrace.spi.log;

import dev.millrace.log.Position;
import java.nio.ByteBuffer;

/**
 * An entry of the index of tags, in a store of keys and values. For back ends.
 *
 * @param typeHash the {@link String#hashCode} of the event's type
 * @param size about how many bytes the event has
 */
public record Posting(Position position, int typeHash, int size) {

    /** Returns the value to store under a tag and a position. */
    public static byte[] value(String type, int size) {
        return ByteBuffer.allocate(2 * Integer.BYTES)
                .putInt(type.hashCode())
                .putInt(size)
                .array();
    }

    /** Reads what {@link #value} wrote. */
    public static Posting of(Position position, byte[] value) {
        ByteBuffer in = ByteBuffer.wrap(value);
        return new Posting(position, in.getInt(), in.getInt());
    }
}
