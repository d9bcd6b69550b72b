package dev.millrace.spi.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a {@link ValueWriter} wrote, call for call. Damaged bytes give an unchecked exception, and never an
 * allocation beyond their own size. For one thread.
 */
public final class ValueReader {
    private final byte[] bytes;
    private int position;

    public ValueReader(byte[] bytes) {
        this(bytes, 0);
    }

    /** Begins at an offset. */
    public ValueReader(byte[] bytes, int position) {
        this.bytes = bytes;
        this.position = position;
    }

    /** Returns the offset of the next byte. */
    public int position() {
        return position;
    }

    public long count() {
        long count = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes[position++];
            count |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return count;
            }
        }
    }

    public byte[] bytes() {
        int start = skip(count());
        return Arrays.copyOfRange(bytes, start, position);
    }

    public @Nullable Object value() {
        int tag = Math.toIntExact(count());
        return switch (tag) {
            case ValueWriter.NULL -> null;
            case ValueWriter.FALSE -> false;
            case ValueWriter.TRUE -> true;
            case ValueWriter.INTEGER -> BigDecimal.valueOf(signed());
            case ValueWriter.DECIMAL -> BigDecimal.valueOf(signed(), (int) signed());
            case ValueWriter.LONG_DECIMAL -> new BigDecimal(new BigInteger(bytes()), (int) signed());
            case ValueWriter.TIME -> Instant.ofEpochSecond(signed(), count());
            case ValueWriter.LIST -> each(this::value);
            default -> new String(bytes, skip(tag - ValueWriter.TEXT), tag - ValueWriter.TEXT, UTF_8);
        };
    }

    /** Skips a value without building it. */
    public void skipValue() {
        int start = position;
        long tag = count();
        if (tag >= ValueWriter.TEXT) {
            skip(tag - ValueWriter.TEXT);
        } else if (tag == ValueWriter.LIST) {
            for (long left = count(); left > 0; left--) {
                skipValue();
            }
        } else {
            position = start;
            value();
        }
    }

    /** Reads a value that is known to be a string. */
    public String text() {
        return (String) requireNonNull(value());
    }

    /** Reads a value that is known to be a list. */
    @SuppressWarnings("unchecked") // Every list is a list of objects.
    public List<Object> values() {
        return (List<Object>) requireNonNull(value());
    }

    public boolean flag() {
        return Boolean.TRUE.equals(value());
    }

    public <T extends @Nullable Object> List<T> each(Supplier<T> read) {
        var elements = new ArrayList<T>();
        for (long left = count(); left > 0; left--) {
            elements.add(read.get());
        }
        return elements;
    }

    private long signed() {
        long folded = count();
        return (folded >>> 1) ^ -(folded & 1);
    }

    private int skip(long length) {
        int start = (int) Objects.checkFromIndexSize(position, length, bytes.length);
        position = start + (int) length;
        return start;
    }
}
