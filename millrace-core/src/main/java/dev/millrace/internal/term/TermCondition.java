package dev.millrace.internal.term;

import dev.millrace.query.Field;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import java.util.List;
import java.util.function.Predicate;

/**
 * A boolean term as a filter. As with a field, it holds if any of the term's values is true.
 *
 * @param isNegated whether it holds where the term has values and none is true
 */
public record TermCondition(Term term, boolean isNegated) implements Condition.Computed {
    @Override
    public List<Field> fields() {
        return term.fields();
    }

    @Override
    public Predicate<QueryRow> matcher(Schema schema) {
        var reader = new TermReader(schema, term);
        Predicate<QueryRow> noneIsTrue = row -> reader.forEach(row, Boolean.FALSE::equals);
        return isNegated ? noneIsTrue.and(row -> !reader.forEach(row, any -> false)) : noneIsTrue.negate();
    }
}
