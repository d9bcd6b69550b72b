package dev.millrace.spi.query;

import dev.millrace.query.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A filter with SQL's nulls already worked out: it is true or false of each row, never unknown.
 *
 * <p>A test of a field holds if any of the field's values passes it, so never if the field has none. Values are of the
 * field's {@linkplain Field.Type class}, and texts are ordered by code point. {@link Field#KEY} is a keyword field.
 */
public sealed interface Condition {
    Condition ALWAYS = new And(List.of());
    Condition NEVER = new Or(List.of());

    /** All parts hold. */
    record And(List<Condition> parts) implements Condition {}

    /** Some part holds. */
    record Or(List<Condition> parts) implements Condition {}

    /** The part does not hold. */
    record Not(Condition part) implements Condition {}

    /** The field has a value. */
    record Exists(Field field) implements Condition {}

    /** A value equals one of these. */
    record In(Field field, List<Object> values) implements Condition {}

    /** A value lies between two bounds; a null bound is open. */
    record Between(
            Field field, @Nullable Bound lower, @Nullable Bound upper) implements Condition {}

    /** A value matches a pattern, in which {@code %} is any text, {@code _} any character, and {@code \} an escape. */
    record Like(Field field, String pattern) implements Condition {}

    /** One end of a range. */
    record Bound(Object value, boolean inclusive) {}
}
