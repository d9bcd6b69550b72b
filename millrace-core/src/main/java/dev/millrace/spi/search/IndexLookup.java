package dev.millrace.spi.search;

import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.LikePattern;
import dev.millrace.spi.query.SortKey;
import dev.millrace.spi.query.SortOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One request to an index, with the user's text and condition already translated to words and terms. It is small
 * enough for any server's limits on clauses, nesting and patterns. Tombstones never match.
 *
 * @param text the score is its alone
 * @param filter its fields are named for the term slots of a {@link IndexLayout}, and its values are terms
 * @param order by term slots; null for descending score. Ties go by ascending key
 * @param after only what sorts after this is returned, though all is counted
 * @param size the most matches to return; at least 1
 * @param withDocuments if not, each match has JSON's null for its document
 */
public record IndexLookup(
        TextQuery text,
        Condition filter,
        @Nullable SortOrder order,
        @Nullable SortPosition after,
        int size,
        boolean withDocuments,
        Counting counting) {
    public IndexLookup(
            TextQuery text, Condition filter, @Nullable SortOrder order, @Nullable SortPosition after, int size) {
        this(text, filter, order, after, size, true, Counting.NONE);
    }

    /**
     * Where a match stands in the order.
     *
     * @param terms for each sort key, the one that it is sorted by or null; empty if the order is by score
     * @param score without words it means nothing
     */
    public record SortPosition(List<@Nullable String> terms, float score, String key) {
        /** Returns the last place up to which every document comes at or before the one with this sort value and key. */
        public static SortPosition of(IndexLayout layout, SortOrder order, @Nullable Object sortValue, String key) {
            var terms = new ArrayList<@Nullable String>();
            boolean isCut = false;
            for (Object value : order.parts(sortValue)) {
                SortKey sort = order.keys().get(terms.size());
                String term = isCut ? firstTerm(sort) : value == null ? null : layout.term(value);
                terms.add(term);
                isCut |= IndexLayout.isCut(term);
            }
            return new SortPosition(terms, 0, isCut ? "" : key);
        }

        /**
         * Returns the terms up to the first that is cut; none if no term is. Among the matches that share those, the index's order
         * is not the true one.
         */
        public List<@Nullable String> cutPrefix() {
            for (int i = 0; i < terms.size(); i++) {
                if (IndexLayout.isCut(terms.get(i))) {
                    return terms.subList(0, i + 1);
                }
            }
            return List.of();
        }

        private static @Nullable String firstTerm(SortKey sort) {
            return sort.nullsFirst() ? null : sort.descending() ? IndexLayout.LAST_TERM : "";
        }
    }

    /** One matching document. */
    public record Match(SortPosition place, Json document) {}

    /**
     * The answer.
     *
     * @param total exactly how many documents match
     * @param rejections how many tombstones of rejected documents the whole index holds
     * @param matches the first ones; fewer than asked for once they fill {@link Limits#PAGE_BYTES}, but then at least one
     * @param exhausted whether it is certain that no match follows these
     */
    public record LookupResult(
            long total, long rejections, List<Match> matches, boolean exhausted, Counting.Counted counted) {}

    /** Returns a LIKE pattern in the wildcard syntax of Lucene and the servers built on it. */
    public static String wildcard(Condition.Like like) {
        return new LikePattern(like.pattern(), LikePattern.ESCAPE).format('*', '?');
    }

    public boolean hasWords() {
        return !text.isEverything();
    }

    /** Returns the lookup of further matches, which counts nothing more. */
    public IndexLookup from(@Nullable SortPosition place, int matches) {
        return new IndexLookup(text, filter, order, place, matches, withDocuments, Counting.NONE);
    }

    public IndexLookup withoutDocuments() {
        return new IndexLookup(text, filter, order, after, size, false, counting);
    }

    public IndexLookup counting(Counting wanted) {
        return new IndexLookup(text, filter, order, after, size, withDocuments, wanted);
    }
}
