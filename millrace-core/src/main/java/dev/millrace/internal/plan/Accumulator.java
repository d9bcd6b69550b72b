package dev.millrace.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.term.Aggregate;
import dev.millrace.internal.term.Term;
import dev.millrace.spi.query.Scalars;
import dev.millrace.spi.query.ValueOrder;
import dev.millrace.spi.query.ValueReader;
import dev.millrace.spi.query.ValueWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One aggregate of one group so far. Its result does not depend on the order in which values come. */
final class Accumulator {
    private static final int BYTES_OF_A_DISTINCT_VALUE = 32;

    private final Aggregate aggregate;

    /** The values so far; null unless each counts only once. */
    private final @Nullable Set<Object> distinct;

    private long count;
    private @Nullable Object held;

    Accumulator(Term.Aggregation term) {
        this.aggregate = term.function();
        this.distinct = term.isDistinct() ? ValueOrder.distinct(List.of()) : null;
    }

    /** Adds a value, and returns by about how many bytes this has grown. */
    long add(Object value) {
        if (distinct == null) {
            return add(1, value);
        }
        Object kept = value instanceof BigDecimal number ? Scalars.canonical(number) : value;
        return distinct.add(kept) ? BYTES_OF_A_DISTINCT_VALUE + ValueOrder.weight(kept) + add(1, kept) : 0;
    }

    void write(ValueWriter out) {
        if (distinct == null) {
            out.count(count).value(held);
        } else {
            out.each(distinct, out::value);
        }
    }

    /** Adds another member's partial result, and tells of each growth as it happens. */
    void merge(ValueReader in, LongConsumer grown) {
        if (distinct == null) {
            grown.accept(add(in.count(), in.value()));
            return;
        }
        for (long left = in.count(); left > 0; left--) {
            grown.accept(add(requireNonNull(in.value())));
        }
    }

    @Nullable
    Object result() {
        if (aggregate == Aggregate.COUNT) {
            return BigDecimal.valueOf(count);
        }
        return (aggregate == Aggregate.AVG && held instanceof BigDecimal sum)
                ? sum.divide(BigDecimal.valueOf(count), MathContext.DECIMAL128)
                : held;
    }

    private long add(long values, @Nullable Object value) {
        count += values;
        if (value == null || aggregate == Aggregate.COUNT) {
            return 0;
        }
        long before = held == null ? 0 : ValueOrder.weight(held);
        held = held == null ? value : combine(held, value);
        return ValueOrder.weight(held) - before;
    }

    private Object combine(Object left, Object right) {
        if (aggregate.needsNumbers()) {
            return ((BigDecimal) left).add((BigDecimal) right);
        }
        int order = aggregate == Aggregate.MIN ? ValueOrder.compare(left, right) : ValueOrder.compare(right, left);
        if (order == 0 && left instanceof BigDecimal number) {
            // Choose between 5 and 5.0 by scale, not by which came first.
            order = Integer.compare(number.scale(), ((BigDecimal) right).scale());
        }
        return order <= 0 ? left : right;
    }
}
