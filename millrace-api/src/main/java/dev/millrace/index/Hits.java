package dev.millrace.index;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.millrace.internal.json.Values;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A page of a search's result. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
public final class Hits<T> {
    private final long total;
    private final List<Hit<T>> hits;
    private final @Nullable String cursor;
    private final long problems;

    public Hits(
            @JsonProperty("total") long total,
            @JsonProperty("hits") List<Hit<T>> hits,
            @JsonProperty("cursor") @Nullable String cursor,
            @JsonProperty("problems") long problems) {
        this.total = total;
        this.hits = hits;
        this.cursor = cursor;
        this.problems = problems;
    }

    /** Exactly how many documents match, on all pages together. */
    public long total() {
        return total;
    }

    public List<Hit<T>> hits() {
        return hits;
    }

    /** For the next page; null on the last. */
    public @Nullable String cursor() {
        return cursor;
    }

    /** How many of the view's keys have a problem, and so may be left out. */
    public long problems() {
        return problems;
    }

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

    @Override
    public boolean equals(@Nullable Object other) {
        return Values.equal(this, other);
    }

    @Override
    public int hashCode() {
        return Values.hash(this);
    }

    @Override
    public String toString() {
        return Values.describe(this);
    }
}
