package dev.millrace.index;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A page of a search's result.
 *
 * @param total exactly how many documents match, on all pages together
 * @param cursor for the next page; null on the last
 * @param problems how many of the view's keys have a problem, and so may be left out
 */
public record Hits<T>(
        long total, List<Hit<T>> hits, @Nullable String cursor, long problems) {
    /** One matching document. A higher score is a better match. */
    public record Hit<T>(String key, double score, T document) {}

    /** Returns this page with each document converted. */
    public <U> Hits<U> map(Function<T, U> convert) {
        return new Hits<>(
                total,
                hits.stream()
                        .map(hit -> new Hit<>(hit.key(), hit.score(), convert.apply(hit.document())))
                        .toList(),
                cursor,
                problems);
    }

    public Hits<T> withProblems(long problems) {
        return new Hits<>(total, hits, cursor, problems);
    }
}
