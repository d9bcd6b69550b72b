package dev.millrace.spi.query;

import dev.millrace.query.Field;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A filter with SQL's nulls already worked out: it is true or false of each row, never unknown.
 *
 * <p>A test of a field holds if any of the field's values passes it, so never if the field has none. Values are of the
 * field's {@linkplain Field.Type class}, and strings are ordered by code point. {@link Field#KEY} is a keyword field.
 */
public sealed interface Condition {
    Condition ALWAYS = new And(List.of());
    Condition NEVER = new Or(List.of());

    /** Returns the conditions directly within this one. */
    List<Condition> parts();

    /** A test of one field's values. */
    sealed interface FieldTest extends Condition {
        Field field();

        @Override
        default List<Condition> parts() {
            return List.of();
        }
    }

    /** A test that no index can decide, so it is made on each row. Equal ones pass the same rows. */
    non-sealed interface Computed extends Condition {
        /** Returns the fields that it reads. */
        List<Field> fields();

        /** Returns the test, for one thread at a time. */
        Predicate<QueryRow> matcher(Schema schema);

        @Override
        default List<Condition> parts() {
            return List.of();
        }
    }

    /** All parts hold. */
    record And(@Override List<Condition> parts) implements Condition {}

    /** Some part holds. */
    record Or(@Override List<Condition> parts) implements Condition {}

    /** The part does not hold. */
    record Not(Condition part) implements Condition {
        @Override
        public List<Condition> parts() {
            return List.of(part);
        }
    }

    /** The field has a value. */
    record Exists(@Override Field field) implements FieldTest {}

    /** A value equals one of these. */
    record In(@Override Field field, List<Object> values) implements FieldTest {}

    /** A value lies between two bounds; a null bound is open. */
    record Between(
            @Override Field field,
            @Nullable Bound lower,
            @Nullable Bound upper) implements FieldTest {}

    /** A value matches a pattern, in which {@code %} is any string, {@code _} any character, and {@code \} an escape. */
    record Like(@Override Field field, String pattern) implements FieldTest {}

    /** One end of a range. */
    record Bound(Object value, boolean inclusive) {}
}
