package dev.millrace.spi.query;

import dev.millrace.query.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Evaluates filters. */
public final class Conditions {
    private Conditions() {}

    /** Returns the test of rows that a condition stands for. It is safe for any number of threads. */
    public static Predicate<QueryRow> matcher(Schema schema, Condition condition) {
        if (condition instanceof Condition.And and) {
            return some(schema, and.parts(), false).negate();
        }
        if (condition instanceof Condition.Or or) {
            return some(schema, or.parts(), true);
        }
        if (condition instanceof Condition.Not not) {
            return matcher(schema, not.part()).negate();
        }
        if (condition instanceof Condition.Exists exists) {
            return anyValue(schema, exists.field(), value -> true);
        }
        if (condition instanceof Condition.In in) {
            return anyValue(schema, in.field(), ValueOrder.distinct(in.values())::contains);
        }
        if (condition instanceof Condition.Between range) {
            return anyValue(
                    schema,
                    range.field(),
                    value -> isInside(value, range.lower(), 1) && isInside(value, range.upper(), -1));
        }
        var like = (Condition.Like) condition;
        var pattern = new LikePattern(like.pattern(), LikePattern.ESCAPE);
        return anyValue(schema, like.field(), value -> pattern.matches((String) value));
    }

    /** Returns the test of whether some part gives the outcome. */
    private static Predicate<QueryRow> some(Schema schema, List<Condition> parts, boolean outcome) {
        List<Predicate<QueryRow>> tests = new ArrayList<>(parts.size());
        parts.forEach(part -> tests.add(matcher(schema, part)));
        return row -> {
            for (Predicate<QueryRow> test : tests) {
                if (test.test(row) == outcome) {
                    return true;
                }
            }
            return false;
        };
    }

    private static Predicate<QueryRow> anyValue(Schema schema, Field field, Predicate<Object> test) {
        Function<QueryRow, List<Object>> values = schema.reader(field);
        return row -> {
            for (Object value : values.apply(row)) {
                if (test.test(value)) {
                    return true;
                }
            }
            return false;
        };
    }

    /** @param side 1 if the values inside lie above the bound, -1 if below */
    private static boolean isInside(Object value, Condition.@Nullable Bound bound, int side) {
        if (bound == null) {
            return true;
        }
        int order = Integer.signum(ValueOrder.compare(value, bound.value()));
        return order == side || (order == 0 && bound.inclusive());
    }
}
