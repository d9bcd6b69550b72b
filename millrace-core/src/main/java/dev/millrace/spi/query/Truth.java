package dev.millrace.spi.query;

import dev.millrace.query.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * An SQL condition's three values as two filters: where it is true and where it is false. Elsewhere it is unknown.
 * Constants are folded away, so a grid finds the tests that an index can serve at the top.
 */
record Truth(Condition holds, Condition fails) {
    static final Truth UNKNOWN = new Truth(Condition.NEVER, Condition.NEVER);

    static Truth of(boolean constant) {
        return constant ? new Truth(Condition.ALWAYS, Condition.NEVER) : new Truth(Condition.NEVER, Condition.ALWAYS);
    }

    /** A test of a field's values, which is unknown where the field has none. */
    static Truth of(Field field, Condition test) {
        return new Truth(test, new Condition.And(List.of(new Condition.Exists(field), new Condition.Not(test))));
    }

    /** A test that is never unknown. */
    static Truth certain(Condition test) {
        if (test.equals(Condition.ALWAYS) || test.equals(Condition.NEVER)) {
            return of(test.equals(Condition.ALWAYS));
        }
        return new Truth(test, new Condition.Not(test));
    }

    Truth negatedIf(boolean negated) {
        return negated ? new Truth(/* holds= */ fails, /* fails= */ holds) : this;
    }

    Truth and(Truth other) {
        return new Truth(both(holds, other.holds), either(fails, other.fails));
    }

    Truth or(Truth other) {
        return new Truth(either(holds, other.holds), both(fails, other.fails));
    }

    private static Condition both(Condition left, Condition right) {
        if (left.equals(Condition.NEVER) || right.equals(Condition.NEVER)) {
            return Condition.NEVER;
        }
        return join(
                left,
                right,
                side -> side instanceof Condition.And and ? and.parts() : List.of(side),
                Condition.And::new);
    }

    private static Condition either(Condition left, Condition right) {
        if (left.equals(Condition.ALWAYS) || right.equals(Condition.ALWAYS)) {
            return Condition.ALWAYS;
        }
        return join(
                left, right, side -> side instanceof Condition.Or or ? or.parts() : List.of(side), Condition.Or::new);
    }

    private static Condition join(
            Condition left,
            Condition right,
            Function<Condition, List<Condition>> split,
            Function<List<Condition>, Condition> combine) {
        var parts = new ArrayList<>(split.apply(left));
        parts.addAll(split.apply(right));
        return parts.size() == 1 ? parts.get(0) : combine.apply(List.copyOf(parts));
    }
}
