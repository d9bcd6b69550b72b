package dev.millrace.index;

import dev.millrace.failure.Code;
import dev.millrace.internal.json.Values;
import dev.millrace.internal.limit.Limits;
import dev.millrace.query.Query;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to search for, and what to answer beside the hits. It is immutable; each method returns a changed copy.
 *
 * <pre>{@code
 * Search.best("led zepelin").where("price < ?", 1).facet("genre").highlight().limit(20)
 * }</pre>
 */
public final class Search {
    private static final int DEFAULT_FACET_VALUES = 1_000;

    private final String text;
    private final @Nullable MatchMode mode;
    private final Query query;
    private final int offset;
    private final Map<String, List<String>> facets;
    private final int facetLimit;
    private final boolean highlights;

    private Search(
            String text,
            @Nullable MatchMode mode,
            Query query,
            int offset,
            Map<String, List<String>> facets,
            int facetLimit,
            boolean highlights) {
        this.text = text;
        this.mode = mode;
        this.query = query;
        this.offset = offset;
        this.facets = facets;
        this.facetLimit = facetLimit;
        this.highlights = highlights;
    }

    /** Searches for words, "phrases" and field:value in the view's own mode. Any text is valid, and a blank one finds all. */
    public static Search of(String text) {
        if (text == null) {
            throw Code.INVALID_INPUT.failure("the text of a search is null; give an empty one to find all documents");
        }
        return new Search(text, null, Query.all(), 0, Map.of(), DEFAULT_FACET_VALUES, false);
    }

    public static Search all(String text) {
        return of(text).match(MatchMode.ALL);
    }

    public static Search any(String text) {
        return of(text).match(MatchMode.ANY);
    }

    public static Search best(String text) {
        return of(text).match(MatchMode.BEST);
    }

    /** Sets the mode; null for the view's own. */
    public Search match(@Nullable MatchMode mode) {
        return new Search(text, mode, query, offset, facets, facetLimit, highlights);
    }

    /** Takes its condition, order, limit and cursor from a query, in place of those so far. */
    public Search among(Query query) {
        return new Search(text, mode, query, offset, facets, facetLimit, highlights);
    }

    /** Filters by an SQL condition, in place of any so far. */
    public Search where(String condition, @Nullable Object... parameters) {
        return among(new Query(condition, Arrays.asList(parameters), query.order(), query.limit(), query.cursor()));
    }

    /** Orders by fields rather than by the best match. */
    public Search orderBy(String order) {
        return among(query.orderBy(order));
    }

    public Search limit(int limit) {
        return among(query.limit(limit));
    }

    /** Goes on where a page of the same search ended. */
    public Search cursor(@Nullable String cursor) {
        return among(query.cursor(cursor));
    }

    /** Leaves out the first hits, for numbered pages. With a cursor it is ignored, since that says where to go on. */
    public Search offset(int offset) {
        if (offset < 0 || offset > Limits.SQL_ROWS) {
            throw Code.INVALID_INPUT.failure(
                    "offset must be from 0 to " + Limits.SQL_ROWS + "; follow the cursor to go further");
        }
        return new Search(text, mode, query, offset, facets, facetLimit, highlights);
    }

    /**
     * Counts the hits by each value of a keyword or boolean field, or by ranges of a number or date field.
     *
     * @param edges for ranges, where one ends and the next begins, in ascending order. So 10 and 50 give three: below 10,
     *     from 10 to below 50, and from 50
     */
    public Search facet(String field, Object... edges) {
        var more = new LinkedHashMap<>(facets);
        if (more.put(field, Arrays.stream(edges).map(Search::spell).toList()) != null) {
            throw Code.INVALID_INPUT.failure("a field has two facets; keep one");
        }
        return new Search(text, mode, query, offset, Collections.unmodifiableMap(more), facetLimit, highlights);
    }

    /** Sets how many of its most frequent values a facet lists; 1,000 by default. */
    public Search facetLimit(int values) {
        if (values < 1 || values > Limits.PAGE_ITEMS) {
            throw Code.INVALID_INPUT.failure("facetLimit must be from 1 to " + Limits.PAGE_ITEMS);
        }
        return new Search(text, mode, query, offset, facets, values, highlights);
    }

    /** Has each hit say which words of its fields matched. */
    public Search highlight() {
        return new Search(text, mode, query, offset, facets, facetLimit, true);
    }

    public String text() {
        return text;
    }

    /** Null for the view's own. */
    public @Nullable MatchMode mode() {
        return mode;
    }

    public Query query() {
        return query;
    }

    public int offset() {
        return offset;
    }

    /** The edges of each field's ranges; none for a facet of values. */
    public Map<String, List<String>> facets() {
        return facets;
    }

    public int facetLimit() {
        return facetLimit;
    }

    public boolean highlights() {
        return highlights;
    }

    /** A time's own text may lack the seconds, which RFC 3339 needs. */
    private static String spell(Object edge) {
        return String.valueOf(
                edge instanceof TemporalAccessor time && time.isSupported(ChronoField.INSTANT_SECONDS)
                        ? Instant.from(time)
                        : edge);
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
