package dev.millrace.spi.query;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Spelling;

/** Makes the {@code invalid_query} errors. */
public final class QueryErrors {
    private static final int QUOTED_CHARACTERS = 80;

    private QueryErrors() {}

    public static MillraceException invalid(String message) {
        return Code.INVALID_QUERY.failure(message);
    }

    public static MillraceException unsupported(String construct) {
        return invalid(
                construct
                        + " is not supported; use one SELECT from a view or collection, with JOIN by key, WHERE, GROUP BY, HAVING, ORDER BY, LIMIT and OFFSET");
    }

    /** Quotes a name for a message, cut short if it is long. */
    public static String quote(String name) {
        return '"' + Spelling.shorten(name, QUOTED_CHARACTERS) + '"';
    }
}
