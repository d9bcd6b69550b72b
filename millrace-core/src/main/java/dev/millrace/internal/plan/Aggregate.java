package dev.millrace.internal.plan;

import dev.millrace.spi.query.ValueOrder;
import dev.millrace.spi.query.ValueReader;
import dev.millrace.spi.query.ValueWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/** The aggregate functions. Each takes every value of its field that belongs to the group. */
enum Aggregate {
    COUNT,
    SUM,
    AVG,
    MIN,
    MAX;

    boolean needsNumbers() {
        return this == SUM || this == AVG;
    }

    /** One aggregate of one group so far. Its result does not depend on the order in which values come. */
    static final class Accumulator {
        private final Aggregate aggregate;
        private long count;
        private @Nullable Object held;

        Accumulator(Aggregate aggregate) {
            this.aggregate = aggregate;
        }

        /**
         * Adds one value, or another member's partial result for several.
         *
         * @return by about how many bytes this has grown
         */
        long add(long values, @Nullable Object value) {
            count += values;
            if (value == null || aggregate == COUNT) {
                return 0;
            }
            long before = held == null ? 0 : ValueOrder.weight(held);
            held = held == null ? value : combine(held, value);
            return ValueOrder.weight(held) - before;
        }

        void write(ValueWriter out) {
            out.count(count).value(held);
        }

        long merge(ValueReader in) {
            return add(in.count(), in.value());
        }

        @Nullable
        Object result() {
            if (aggregate == COUNT) {
                return BigDecimal.valueOf(count);
            }
            return (aggregate == AVG && held instanceof BigDecimal sum)
                    ? sum.divide(BigDecimal.valueOf(count), MathContext.DECIMAL128)
                    : held;
        }

        private Object combine(Object left, Object right) {
            if (aggregate.needsNumbers()) {
                return ((BigDecimal) left).add((BigDecimal) right);
            }
            int order = aggregate == MIN ? ValueOrder.compare(left, right) : ValueOrder.compare(right, left);
            if (order == 0 && left instanceof BigDecimal number) {
                // Choose between 5 and 5.0 by scale, not by which came first.
                order = Integer.compare(number.scale(), ((BigDecimal) right).scale());
            }
            return order <= 0 ? left : right;
        }
    }
}
