package dev.millrace.internal.sql;

import dev.millrace.query.Field;
import dev.millrace.spi.query.Condition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * SQL's three-valued logic as two filters: where a condition is true and where it is false. Elsewhere it is unknown.
 * Constants are folded and nested lists flattened, so a grid finds the tests that an index can serve at the top level.
 */
record SqlTruth(Condition holds, Condition fails) {
    static final SqlTruth UNKNOWN = new SqlTruth(Condition.NEVER, Condition.NEVER);

    static SqlTruth of(boolean constant) {
        return new SqlTruth(Condition.NEVER, Condition.ALWAYS).negatedIf(constant);
    }

    /** A test of a field's values, which is unknown where the field has none. */
    static SqlTruth of(Field field, Condition test) {
        return new SqlTruth(test, new Condition.And(List.of(new Condition.Exists(field), new Condition.Not(test))));
    }

    /** A test that is never unknown. */
    static SqlTruth certain(Condition test) {
        boolean constant = test.equals(Condition.ALWAYS) || test.equals(Condition.NEVER);
        return constant ? of(test.equals(Condition.ALWAYS)) : new SqlTruth(test, new Condition.Not(test));
    }

    static SqlTruth and(List<SqlTruth> operands) {
        return new SqlTruth(join(operands, SqlTruth::holds, true), join(operands, SqlTruth::fails, false));
    }

    static SqlTruth or(List<SqlTruth> operands) {
        return new SqlTruth(join(operands, SqlTruth::holds, false), join(operands, SqlTruth::fails, true));
    }

    SqlTruth negatedIf(boolean negated) {
        return negated ? new SqlTruth(/* holds= */ fails, /* fails= */ holds) : this;
    }

    /** Returns the filter that holds if all, or else any, of the operands' filters do. */
    private static Condition join(List<SqlTruth> operands, Function<SqlTruth, Condition> filterOf, boolean all) {
        var parts = new ArrayList<Condition>();
        for (SqlTruth operand : operands) {
            Condition filter = filterOf.apply(operand);
            if (filter.equals(all ? Condition.NEVER : Condition.ALWAYS)) {
                return filter;
            }
            boolean sameOperator = all ? filter instanceof Condition.And : filter instanceof Condition.Or;
            parts.addAll(sameOperator ? filter.parts() : List.of(filter));
        }
        return parts.size() == 1 ? parts.get(0) : all ? new Condition.And(parts) : new Condition.Or(parts);
    }
}
