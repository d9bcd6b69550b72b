package dev.millrace.spi.query;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Evaluates filters. */
public final class Conditions {
    private Conditions() {}

    /** Returns the test of rows that a condition stands for. It is safe for any number of threads. */
    public static Predicate<QueryRow> matcher(Schema schema, Condition condition) {
        if (condition instanceof Condition.FieldTest test) {
            Function<QueryRow, List<Object>> values = schema.reader(test.field());
            Predicate<Object> passes = valueMatcher(test);
            return row -> any(values.apply(row), passes);
        }
        List<Predicate<QueryRow>> parts =
                condition.parts().stream().map(part -> matcher(schema, part)).toList();
        if (condition instanceof Condition.And) {
            return row -> !any(parts, part -> !part.test(row));
        }
        return condition instanceof Condition.Or
                ? row -> any(parts, part -> part.test(row))
                : parts.get(0).negate();
    }

    private static Predicate<Object> valueMatcher(Condition.FieldTest test) {
        if (test instanceof Condition.In in) {
            return ValueOrder.distinct(in.values())::contains;
        }
        if (test instanceof Condition.Between range) {
            return value -> isInside(value, range.lower(), 1) && isInside(value, range.upper(), -1);
        }
        if (test instanceof Condition.Like like) {
            var pattern = new LikePattern(like.pattern(), LikePattern.ESCAPE);
            return value -> pattern.matches((String) value);
        }
        return value -> true;
    }

    /** A loop and not a stream, because it runs for every row of a scan. */
    private static <T> boolean any(List<T> elements, Predicate<T> test) {
        for (T element : elements) {
            if (test.test(element)) {
                return true;
            }
        }
        return false;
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
