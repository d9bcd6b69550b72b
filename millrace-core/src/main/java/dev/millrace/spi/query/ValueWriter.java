package dev.millrace.spi.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import dev.millrace.query.Field;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the compact binary form of values, which a {@link ValueReader} reads. For one thread. */
public final class ValueWriter {
    // Each value begins with one of these tags.
    static final int NULL = 0;
    static final int FALSE = 1;
    static final int TRUE = 2;
    static final int INTEGER = 3;
    static final int DECIMAL = 4;
    static final int LONG_DECIMAL = 5;
    static final int TIME = 6;
    static final int LIST = 7;

    /** A string's tag is this plus its length in bytes, so a short string costs one byte more than its characters. */
    static final int TEXT = 8;

    private static final int DIGITS_IN_A_LONG = 18;

    /** Unlike a {@code ByteArrayOutputStream}, it takes no lock for each byte. */
    private final ByteArrayBuilder buffer = new ByteArrayBuilder();

    /** Writes a count or a length, in one byte if it is 0 to 127. Any long is kept exactly. */
    public ValueWriter count(long count) {

        long rest = count;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            buffer.append((int) rest | 0x80);
        }
        buffer.append((int) rest);
        return this;
    }

    /** Writes bytes with their length. */
    public ValueWriter bytes(byte[] bytes) {
        return count(bytes.length).append(bytes);
    }

    /** Writes null, a value of a {@linkplain Field.Type field's class} or a list of such. A number keeps its scale. */
    public ValueWriter value(@Nullable Object value) {
        if (value == null) {
            return count(NULL);
        }
        if (value instanceof String text) {
            byte[] utf8 = text.getBytes(UTF_8);
            return count((long) TEXT + utf8.length).append(utf8);
        }
        if (value instanceof BigDecimal number) {
            return number(number);
        }
        if (value instanceof Instant time) {
            return count(TIME).signed(time.getEpochSecond()).count(time.getNano());
        }
        if (value instanceof List<?> values) {
            count(LIST).count(values.size());
            values.forEach(this::value);
            return this;
        }
        return count((Boolean) value ? TRUE : FALSE);
    }

    /** Returns what was written, and ends the use of this writer. */
    public byte[] toBytes() {
        return buffer.toByteArray();
    }

    /** Writes a list whose elements are not values. */
    public <T> ValueWriter each(Collection<T> elements, Consumer<T> write) {
        count(elements.size());
        elements.forEach(write);
        return this;
    }

    private ValueWriter number(BigDecimal number) {
        if (number.precision() > DIGITS_IN_A_LONG) {
            return count(LONG_DECIMAL)
                    .bytes(number.unscaledValue().toByteArray())
                    .signed(number.scale());
        }
        return number.scale() == 0
                ? count(INTEGER).signed(number.longValue())
                : count(DECIMAL).signed(number.unscaledValue().longValue()).signed(number.scale());
    }

    private ValueWriter signed(long number) {
        return count((number << 1) ^ (number >> 63));
    }

    private ValueWriter append(byte[] bytes) {
        buffer.write(bytes);
        return this;
    }
}
