package dev.millrace.internal.json;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.sql.Timestamp;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spells the parameters of a query as the application's documents spell such values. */
public final class QueryParameters {
    private QueryParameters() {}

    public static List<@Nullable Object> spell(Collection<?> parameters, Mapping mapping) {
        return parameters.stream()
                .<@Nullable Object>map(each -> spellOne(each, mapping))
                .toList();
    }

    private static @Nullable Object spellOne(@Nullable Object parameter, Mapping mapping) {
        if (parameter == null
                || parameter instanceof String
                || parameter instanceof Number
                || parameter instanceof Boolean) {
            return parameter;
        }
        if (parameter instanceof Collection<?> values) {
            return spell(values, mapping);
        }
        try {
            // As a Date, a Timestamp would lose all below the millisecond.
            return mapping.writeUnchecked(parameter instanceof Timestamp time ? time.toInstant() : parameter);
        } catch (MillraceException unusable) {
            // Planning refuses it, and says which one it is.
            return parameter;
        }
    }

    /** Takes the number of a parameter, from 1. */
    public static MillraceException unusable(int number) {
        return Code.INVALID_QUERY.failure("parameter " + number
                + " cannot be used; give a string, number, boolean, time or null, or for IN a list of them");
    }
}
