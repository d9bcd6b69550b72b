package dev.millrace.spi.query;

import dev.millrace.internal.concurrent.ReadScope;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Evaluates filters. */
public final class Conditions {
    private static final int CHARACTERS_A_STEP = 16;

    private Conditions() {}

    /**
     * Returns the test of rows that a condition stands for, for one thread at a time. It throws, even within a row, once the
     * read that asked for it has been abandoned or is out of time.
     */
    public static Predicate<QueryRow> matcher(Schema schema, Condition condition) {
        ReadScope scope = ReadScope.current();
        Predicate<QueryRow> matcher = matcher(schema, condition, scope);
        return row -> {
            boolean started = scope.clock().start();
            try {
                return matcher.test(row);
            } finally {
                scope.clock().stop(started);
            }
        };
    }

    private static Predicate<QueryRow> matcher(Schema schema, Condition condition, ReadScope scope) {
        if (condition instanceof Condition.Computed computed) {
            return computed.matcher(schema);
        }
        if (condition instanceof Condition.FieldTest test) {
            Function<QueryRow, List<Object>> values = schema.reader(test.field());
            Predicate<Object> passes = valueMatcher(test, scope);
            Predicate<Object> counted = value -> {
                scope.worked(value instanceof String text ? 1 + text.length() / CHARACTERS_A_STEP : 1);
                return passes.test(value);
            };
            return row -> any(values.apply(row), counted);
        }
        List<Predicate<QueryRow>> parts = condition.parts().stream()
                .map(part -> matcher(schema, part, scope))
                .toList();
        if (condition instanceof Condition.And) {
            return row -> !any(parts, part -> !part.test(row));
        }
        return condition instanceof Condition.Or
                ? row -> any(parts, part -> part.test(row))
                : parts.get(0).negate();
    }

    private static Predicate<Object> valueMatcher(Condition.FieldTest test, ReadScope scope) {
        if (test instanceof Condition.In in) {
            return ValueOrder.distinct(in.values())::contains;
        }
        if (test instanceof Condition.Between range) {
            return value -> isInside(value, range.lower(), 1) && isInside(value, range.upper(), -1);
        }
        if (test instanceof Condition.Like like) {
            var pattern = new LikePattern(like.pattern(), LikePattern.ESCAPE);
            IntConsumer backtracked = characters -> scope.worked(1 + characters / CHARACTERS_A_STEP);
            return value -> pattern.matches((String) value, backtracked);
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
