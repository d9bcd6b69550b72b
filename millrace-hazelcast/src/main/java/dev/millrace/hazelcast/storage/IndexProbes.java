package dev.millrace.hazelcast.storage;

import dev.millrace.query.Field;
import dev.millrace.spi.query.Condition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Chooses the tests that narrow a query: every row that passes the filter passes at least one of them. Tests are never
 * intersected, since a field may have several values and each test may hold by another.
 *
 * @param tests each an {@link Condition.In} of the key or an indexed field, or a {@link Condition.Between} of the latter
 * @param cost a guess at how many rows they let through
 */
public record IndexProbes(List<Condition> tests, long cost) {
    private static final long KEY = 1;
    private static final long VALUE = 1_000;
    private static final long RANGE = 1_000_000;
    private static final long HALF = 1_000_000_000;

    /** Returns the cheapest probes, or nothing if the filter needs a scan. */
    public static Optional<IndexProbes> of(Condition where) {
        if (where instanceof Condition.And and) {
            return and.parts().stream()
                    .flatMap(part -> of(part).stream())
                    .min(Comparator.comparingLong(IndexProbes::cost));
        }
        if (where instanceof Condition.Or or) {
            return union(or.parts());
        }
        if (where instanceof Condition.In in && in.field().name().equals(Field.KEY)) {
            return one(in, KEY * in.values().size());
        }
        if (where instanceof Condition.In in && in.field().hasIndex()) {
            return one(
                    in,
                    (in.field().type() == Field.Type.BOOLEAN ? HALF : VALUE)
                            * in.values().size());
        }
        if (where instanceof Condition.Between range
                && range.field().hasIndex()
                && (range.lower() != null || range.upper() != null)) {
            return one(range, range.lower() != null && range.upper() != null ? RANGE : HALF);
        }
        return Optional.empty();
    }

    public static Field fieldOf(Condition test) {
        return test instanceof Condition.In in ? in.field() : ((Condition.Between) test).field();
    }

    private static Optional<IndexProbes> one(Condition test, long cost) {
        return Optional.of(new IndexProbes(List.of(test), cost));
    }

    private static Optional<IndexProbes> union(List<Condition> parts) {
        var tests = new ArrayList<Condition>();
        long cost = 0;
        for (Condition part : parts) {
            Optional<IndexProbes> probes = of(part);
            if (probes.isEmpty()) {
                return probes;
            }
            tests.addAll(probes.get().tests());
            cost += probes.get().cost();
        }
        return Optional.of(new IndexProbes(tests, cost));
    }
}
