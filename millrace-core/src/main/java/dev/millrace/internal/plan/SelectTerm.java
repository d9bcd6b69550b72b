package dev.millrace.internal.plan;

import dev.millrace.query.Field;
import dev.millrace.spi.query.Schema;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a statement selects or sorts by: a field, or an aggregate of one. {@code count(*)} counts the keys. */
record SelectTerm(@Nullable Aggregate aggregate, Field field) {
    static SelectTerm of(Field field) {
        return new SelectTerm(null, field);
    }

    boolean isAggregate() {
        return aggregate != null;
    }

    /** Returns the name of this term's column, unless it has an alias. */
    String label() {
        if (aggregate == null) {
            return field.name();
        }
        boolean countsRows = aggregate == Aggregate.COUNT && field.equals(Schema.KEY);
        return aggregate.name().toLowerCase(Locale.ROOT) + "(" + (countsRows ? "*" : field.name()) + ")";
    }
}
