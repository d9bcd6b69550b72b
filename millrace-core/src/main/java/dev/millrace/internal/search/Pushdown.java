package dev.millrace.internal.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.limit.Limits;
import dev.millrace.query.Field;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.Condition.And;
import dev.millrace.spi.query.Condition.Between;
import dev.millrace.spi.query.Condition.Bound;
import dev.millrace.spi.query.Condition.Exists;
import dev.millrace.spi.query.Condition.In;
import dev.millrace.spi.query.Condition.Like;
import dev.millrace.spi.query.Condition.Not;
import dev.millrace.spi.query.Condition.Or;
import dev.millrace.spi.query.ValueOrder;
import dev.millrace.spi.search.IndexLayout;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The part of a condition that an index can decide from its terms. Usually that is all of it, and the two filters are
 * equal. But long terms are cut, and an index limits the size of a query; a document that passes only the first filter
 * is then checked against the condition itself.
 *
 * @param may passes every document that meets the condition, and perhaps others
 * @param must passes only documents that meet it
 */
record Pushdown(Condition may, Condition must) {
    // Lucene and the servers take 1,024 clauses, nested 20 deep, and automata with paths of 1,000 bytes.
    private static final int TESTS = 100;
    private static final int DEPTH = 12;
    private static final int BOUND_BYTES = Limits.ID_BYTES;
    private static final int PATTERN_CHARS = 100;
    /** Each _ after a % can double the size of the automaton. */
    private static final int WILDCARDS_AFTER_PERCENT = 4;

    private static final Pushdown UNDECIDED = new Pushdown(Condition.ALWAYS, Condition.NEVER);

    static Pushdown of(Condition condition, IndexLayout layout) {
        Pushdown lowered = lower(condition, layout, 0);
        return tests(lowered.may) <= TESTS && tests(lowered.must) <= TESTS ? lowered : UNDECIDED;
    }

    boolean isExact() {
        return may.equals(must);
    }

    private static Pushdown lower(Condition condition, IndexLayout layout, int depth) {
        if (depth > DEPTH || condition instanceof Condition.Computed) {
            return UNDECIDED;
        }
        if (condition instanceof And and) {
            return join(and.parts(), And::new, layout, depth);
        }
        if (condition instanceof Or or) {
            return join(or.parts(), Or::new, layout, depth);
        }
        if (condition instanceof Not not) {
            Pushdown part = lower(not.part(), layout, depth + 1);
            return new Pushdown(new Not(part.must), new Not(part.may));
        }
        if (condition instanceof Exists exists) {
            return exactly(new Exists(layout.termSlot(exists.field())));
        }
        if (condition instanceof In in) {
            return in(
                    layout.termSlot(in.field()),
                    in.values().stream().<Object>map(layout::term).toList());
        }
        if (condition instanceof Between between) {
            return between(layout.termSlot(between.field()), term(between.lower()), term(between.upper()));
        }
        var like = (Like) condition;
        return like(layout.termSlot(like.field()), like.pattern());
    }

    private static Pushdown join(
            List<Condition> parts, Function<List<Condition>, Condition> operator, IndexLayout layout, int depth) {
        List<Pushdown> lowered =
                parts.stream().map(part -> lower(part, layout, depth + 1)).toList();
        return new Pushdown(
                operator.apply(lowered.stream().map(Pushdown::may).toList()),
                operator.apply(lowered.stream().map(Pushdown::must).toList()));
    }

    private static Pushdown in(Field slot, List<Object> terms) {
        List<Object> whole =
                terms.stream().filter(term -> !IndexLayout.isCut((String) term)).toList();
        return new Pushdown(new In(slot, terms), new In(slot, whole));
    }

    /** A bound is far shorter than a cut term, so it compares with that as it does with the whole value. */
    private static Pushdown between(Field slot, @Nullable Bound lower, @Nullable Bound upper) {
        return isTooLong(lower) || isTooLong(upper)
                ? new Pushdown(new Exists(slot), Condition.NEVER)
                : exactly(new Between(slot, lower, upper));
    }

    private static Pushdown like(Field slot, String pattern) {
        long wildcards =
                pattern.chars().dropWhile(c -> c != '%').filter(c -> c == '_').count();
        if (pattern.length() > PATTERN_CHARS || wildcards > WILDCARDS_AFTER_PERCENT) {
            return new Pushdown(new Exists(slot), Condition.NEVER);
        }
        var like = new Like(slot, pattern);
        var cut = new In(IndexLayout.CUT, List.of(slot.name()));
        return slot.name().equals(IndexLayout.KEY)
                ? exactly(like)
                : new Pushdown(new Or(List.of(like, cut)), new And(List.of(like, new Not(cut))));
    }

    private static Pushdown exactly(Condition filter) {
        return new Pushdown(filter, filter);
    }

    private static @Nullable Bound term(@Nullable Bound bound) {
        return bound == null ? null : new Bound(ValueOrder.sortable(bound.value()), bound.inclusive());
    }

    private static boolean isTooLong(@Nullable Bound bound) {
        return bound != null && ((String) bound.value()).getBytes(UTF_8).length > BOUND_BYTES;
    }

    private static int tests(Condition filter) {
        int within = filter.parts().stream().mapToInt(Pushdown::tests).sum();
        return filter instanceof Not ? 1 + within : Math.max(1, within);
    }
}
