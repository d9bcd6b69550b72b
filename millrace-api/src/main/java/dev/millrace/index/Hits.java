package dev.millrace.index;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.millrace.internal.json.Values;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A page of a search's result. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
public final class Hits<T> {
    private final long total;
    private final List<Hit<T>> hits;
    private final @Nullable String cursor;
    private final long problems;

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    private final Map<String, List<FacetCount>> facets;

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    private final List<String> truncatedFacets;

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    private final Map<String, List<String>> corrected;

    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    private final boolean relaxed;

    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    private final boolean shifted;

    public Hits(long total, List<Hit<T>> hits, @Nullable String cursor, long problems) {
        this(total, hits, cursor, problems, null, null, null, null, null);
    }

    @JsonCreator
    private Hits(
            @JsonProperty("total") long total,
            @JsonProperty("hits") List<Hit<T>> hits,
            @JsonProperty("cursor") @Nullable String cursor,
            @JsonProperty("problems") long problems,
            @JsonProperty("facets") @Nullable Map<String, List<FacetCount>> facets,
            @JsonProperty("truncatedFacets") @Nullable List<String> truncatedFacets,
            @JsonProperty("corrected") @Nullable Map<String, List<String>> corrected,
            @JsonProperty("relaxed") @Nullable Boolean relaxed,
            @JsonProperty("shifted") @Nullable Boolean shifted) {
        this.total = total;
        this.hits = hits;
        this.cursor = cursor;
        this.problems = problems;
        this.facets = facets == null ? Map.of() : facets;
        this.truncatedFacets = truncatedFacets == null ? List.of() : truncatedFacets;
        this.corrected = corrected == null ? Map.of() : corrected;
        this.relaxed = Boolean.TRUE.equals(relaxed);
        this.shifted = Boolean.TRUE.equals(shifted);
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

    /** The exact counts of each facet, by its field: values with the most frequent first, ranges in ascending order. */
    public Map<String, List<FacetCount>> facets() {
        return facets;
    }

    /** The facets that have more values than {@link Search#facetLimit(int)} lets them list. */
    public List<String> truncatedFacets() {
        return truncatedFacets;
    }

    /** For each word that was taken for a typo, the words that this page's hits have in its place. */
    public Map<String, List<String>> corrected() {
        return corrected;
    }

    /** Whether no document had all the words, so that the hits have only some. */
    public boolean relaxed() {
        return relaxed;
    }

    /**
     * Whether writes have moved the ranking so far since the page before, that hits may have been skipped or may be
     * repeated. Start again if that matters.
     */
    public boolean shifted() {
        return shifted;
    }

    /**
     * One matching document. A higher score is a better match.
     *
     * @param highlights by field; null unless the search asked for them
     */
    public record Hit<T>(
            String key,
            double score,
            T document,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Map<String, List<Highlight>> highlights) {
        public Hit(String key, double score, T document) {
            this(key, score, document, null);
        }
    }

    /** Returns this page with each document converted. */
    public <U> Hits<U> map(Function<T, U> convert) {
        return mapWithKeys((key, document) -> convert.apply(document));
    }

    /** Returns this page with each document converted, given its key. */
    public <U> Hits<U> mapWithKeys(BiFunction<String, T, U> convert) {
        List<Hit<U>> converted = hits.stream()
                .map(hit ->
                        new Hit<>(hit.key(), hit.score(), convert.apply(hit.key(), hit.document()), hit.highlights()))
                .toList();
        return new Hits<>(total, converted, cursor, problems, facets, truncatedFacets, corrected, relaxed, shifted);
    }

    public Hits<T> withProblems(long problems) {
        return new Hits<>(total, hits, cursor, problems, facets, truncatedFacets, corrected, relaxed, shifted);
    }

    public Hits<T> withFacets(Map<String, List<FacetCount>> facets, List<String> truncatedFacets) {
        return new Hits<>(total, hits, cursor, problems, facets, truncatedFacets, corrected, relaxed, shifted);
    }

    public Hits<T> withNotices(Map<String, List<String>> corrected, boolean relaxed, boolean shifted) {
        return new Hits<>(total, hits, cursor, problems, facets, truncatedFacets, corrected, relaxed, shifted);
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
