package dev.millrace.internal.sql;

import dev.millrace.query.Field;
import dev.millrace.spi.query.Condition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * An SQL condition's three values as two filters: where it is true and where it is false. Elsewhere it is unknown.
 * Constants are folded away, so a grid finds the tests that an index can serve at the top.
 */
record SqlTruth(Condition holds, Condition fails) {
    static final SqlTruth UNKNOWN = new SqlTruth(Condition.NEVER, Condition.NEVER);

    static SqlTruth of(boolean constant) {
        return constant
                ? new SqlTruth(Condition.ALWAYS, Condition.NEVER)
                : new SqlTruth(Condition.NEVER, Condition.ALWAYS);
    }

    /** A test of a field's values, which is unknown where the field has none. */
    static SqlTruth of(Field field, Condition test) {
        return new SqlTruth(test, new Condition.And(List.of(new Condition.Exists(field), new Condition.Not(test))));
    }

    /** A test that is never unknown. */
    static SqlTruth certain(Condition test) {
        if (test.equals(Condition.ALWAYS) || test.equals(Condition.NEVER)) {
            return of(test.equals(Condition.ALWAYS));
        }
        return new SqlTruth(test, new Condition.Not(test));
    }

    SqlTruth negatedIf(boolean negated) {
        return negated ? new SqlTruth(/* holds= */ fails, /* fails= */ holds) : this;
    }

    SqlTruth and(SqlTruth other) {
        return new SqlTruth(both(holds, other.holds), either(fails, other.fails));
    }

    SqlTruth or(SqlTruth other) {
        return new SqlTruth(either(holds, other.holds), both(fails, other.fails));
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
