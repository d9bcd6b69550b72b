package dev.millrace.query;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A page of a query's result.
 *
 * @param cursor for the next page; null on the last
 * @param problems how many of the view's keys have a problem, and so may be left out
 */
public record Documents<T>(
        List<Keyed<T>> documents, @Nullable String cursor, long problems) {
    /** Returns this page with each document converted. */
    public <U> Documents<U> map(Function<T, U> convert) {
        return new Documents<>(
                documents.stream()
                        .map(each -> new Keyed<>(each.key(), convert.apply(each.document())))
                        .toList(),
                cursor,
                problems);
    }

    public Documents<T> withProblems(long problems) {
        return new Documents<>(documents, cursor, problems);
    }
}
