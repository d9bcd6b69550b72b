package dev.millrace.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.JsonCodec;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One immutable JSON value, held as UTF-8 text without white space. Numbers keep their spelling.
 *
 * <p>{@link #equals} compares the text; {@link #sameValue} compares what it means.
 */
public final class Json {
    public static final Json NULL = trusted("null".getBytes(UTF_8));
    public static final Json EMPTY_OBJECT = trusted("{}".getBytes(UTF_8));

    private final byte[] utf8;

    private Json(byte[] utf8) {
        this.utf8 = utf8;
    }

    /**
     * Reads JSON text.
     *
     * @throws MillraceException {@code invalid_input} unless it is one value, nested at most 100 deep
     */
    public static Json parse(String text) {
        return JsonCodec.parse(() -> JsonCodec.parser(text));
    }

    /** Reads JSON text in UTF-8, as {@link #parse(String)} does. */
    public static Json parse(byte[] utf8) {
        return JsonCodec.parse(() -> JsonCodec.parser(utf8));
    }

    /** Converts a record, bean, map, list or scalar. A {@code Json} is returned as it is. */
    public static Json of(@Nullable Object value) {
        return value instanceof Json json ? json : JsonCodec.write(value);
    }

    /** Wraps what {@link #bytes} once returned, with no check or copy. For back ends. */
    public static Json trusted(byte[] utf8) {
        return new Json(utf8);
    }

    /**
     * Converts to a record, bean, map, list or scalar. Properties that the type lacks are ignored.
     *
     * @throws MillraceException {@code invalid_input} if the value does not fit the type
     */
    public <T> T as(Class<T> type) {
        return type == Json.class ? type.cast(this) : JsonCodec.read(utf8, type);
    }

    /** Returns the text itself, which the caller must not change. */
    public byte[] bytes() {
        return utf8;
    }

    /** Returns the length of the text in bytes. */
    public int size() {
        return utf8.length;
    }

    public boolean isNull() {
        return utf8.length > 0 && utf8[0] == 'n';
    }

    public boolean isObject() {
        return utf8.length > 0 && utf8[0] == '{';
    }

    /** Returns whether both mean the same, whatever the order of properties or the spelling of numbers. */
    public boolean sameValue(Json other) {
        return equals(other) || JsonCodec.sameValue(this, other);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Json json && Arrays.equals(utf8, json.utf8);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(utf8);
    }

    /** Returns the JSON text, which is also what any Jackson mapper writes for this value. */
    @JsonValue
    @JsonRawValue
    @Override
    public String toString() {
        return new String(utf8, UTF_8);
    }
}
