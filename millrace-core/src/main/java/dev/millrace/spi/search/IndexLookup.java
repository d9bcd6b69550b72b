package dev.millrace.spi.search;

import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.LikePattern;
import dev.millrace.spi.query.SortOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One request to an index, with the user's text and condition already translated to words and terms. It is small
 * enough for any server's limits on clauses, nesting and patterns. Tombstones never match.
 *
 * @param phrases all must match, and the score is theirs alone
 * @param filter its fields are named for the term slots of a {@link IndexLayout}, and its values are terms
 * @param order by a term slot; null for descending score. Ties go by ascending key
 * @param after only what sorts after this is returned, though all is counted
 * @param size the most matches to return; at least 1
 */
public record IndexLookup(
        List<Phrase> phrases,
        Condition filter,
        @Nullable SortOrder order,
        @Nullable SortPosition after,
        int size) {
    /**
     * Where a match stands in the order.
     *
     * @param term the one that it is sorted by; null if it has none, or the order is by score
     * @param score without phrases it means nothing
     */
    public record SortPosition(@Nullable String term, float score, String key) {}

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
    public record LookupResult(long total, long rejections, List<Match> matches, boolean exhausted) {}

    /** Returns a LIKE pattern in the wildcard syntax of Lucene and the servers built on it. */
    public static String wildcard(Condition.Like like) {
        return new LikePattern(like.pattern(), LikePattern.ESCAPE).format('*', '?');
    }

    public IndexLookup from(@Nullable SortPosition place, int matches) {
        return new IndexLookup(phrases, filter, order, place, matches);
    }
}
