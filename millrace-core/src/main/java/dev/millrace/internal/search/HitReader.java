package dev.millrace.internal.search;

import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.plan.PageCursor;
import dev.millrace.internal.plan.TopN;
import dev.millrace.query.Field;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.search.Counting;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.IndexLookup;
import dev.millrace.spi.search.IndexLookup.LookupResult;
import dev.millrace.spi.search.IndexLookup.Match;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one search's hits from an index, in their exact order. */
final class HitReader {
    private static final Field KEY = Field.keyword(IndexLayout.KEY);
    static final SortOrder BY_KEY = new SortOrder(KEY, false);

    private static final int CHECKED_AT_ONCE = 256;
    private static final int LARGEST_BATCH = 1_024;

    private final CountedLookups lookups;
    private final SearchCriteria criteria;
    private final Ranking ranking;

    /**
     * Some hits.
     *
     * @param first the answer to the first lookup that they took
     * @param hasMore whether another hit follows them
     */
    record HitBatch(List<Match> hits, LookupResult first, boolean hasMore) {}

    HitReader(CountedLookups lookups, SearchCriteria criteria, Ranking ranking) {
        this.lookups = lookups;
        this.criteria = criteria;
        this.ranking = ranking;
    }

    /** Reads the hits that follow a rank, up to a limit or the bytes of a page. */
    HitBatch after(@Nullable PageCursor rank, int limit, Counting counting) {
        return read(lookup(criteria.filter(), rank, limit + 1).counting(counting), rank, limit);
    }

    /** Reads those of some keys' documents that are hits. */
    HitBatch withKeys(List<String> keys) {
        var filter = new Condition.And(List.of(criteria.filter(), new Condition.In(KEY, List.copyOf(keys))));
        return read(lookup(filter, null, keys.size() + 1), null, keys.size());
    }

    /** Looks up the places of the index's matches that follow a rank, without their documents. */
    LookupResult places(@Nullable PageCursor after, int size, Counting counting) {
        return lookups.find(
                lookup(criteria.filter(), after, size).withoutDocuments().counting(counting));
    }

    /** Returns the rank that a key's document has now by its score, if it still has the words. */
    Optional<PageCursor> rescore(String key) {
        return lookups.find(lookup(new Condition.In(KEY, List.of(key)), null, 1).withoutDocuments()).matches().stream()
                .findFirst()
                .map(ranking::rank);
    }

    /** Counts the hits, given the number of the index's matches. */
    long total(long matches) {
        long misses = matches == 0
                ? 0
                : criteria.uncertain()
                        .map(uncertain -> scan(uncertain)
                                .filter(match -> !criteria.areMetBy(match))
                                .count())
                        .orElse(0L);
        lookups.release();
        return matches - misses;
    }

    /** Passes on every hit, in bounded memory. */
    void forEach(Consumer<Match> receiver) {
        scan(Condition.ALWAYS)
                .filter(match -> criteria.areCertain() || criteria.areMetBy(match))
                .forEach(receiver);
        lookups.release();
    }

    private IndexLookup lookup(Condition filter, @Nullable PageCursor after, int size) {
        return new IndexLookup(
                criteria.text(), filter, ranking.ofIndex(), after == null ? null : ranking.place(after), size);
    }

    private HitBatch read(IndexLookup lookup, @Nullable PageCursor after, int limit) {
        var top = new TopN<PageCursor, Match>(
                ranking.comparator(),
                limit,
                Limits.PAGE_BYTES,
                (rank, match) -> match.document().size());
        LookupResult first = lookups.find(lookup);
        gather(matches(lookup, first).iterator(), after, top);
        lookups.release();
        return new HitBatch(List.copyOf(top.entries().values()), first, top.isTruncated());
    }

    private void gather(Iterator<Match> matches, @Nullable PageCursor after, TopN<PageCursor, Match> top) {
        Comparator<PageCursor> order = ranking.comparator();
        boolean mustCheck = !criteria.areCertain();
        List<@Nullable String> lastCut = List.of();
        while (matches.hasNext()) {
            Match match = matches.next();
            lookups.handOver(match);
            PageCursor rank = ranking.rank(match);
            if ((after != null && order.compare(rank, after) <= 0) || (mustCheck && !criteria.areMetBy(match))) {
                continue;
            }
            List<@Nullable String> cut = match.place().cutPrefix();
            if (top.offer(rank, () -> match)) {
                lastCut = cut;
            } else if (cut.isEmpty() || !cut.equals(lastCut)) {
                // Only a later match with the same cut term could still come before one that is kept.
                break;
            }
        }
    }

    private Stream<Match> scan(Condition within) {
        var filter = new Condition.And(List.of(criteria.filter(), within));
        var lookup = new IndexLookup(criteria.text(), filter, BY_KEY, null, CHECKED_AT_ONCE);
        return matches(lookup, lookups.find(lookup));
    }

    /** Returns all of a lookup's matches. Further batches, of growing size, are fetched only when they are needed. */
    private Stream<Match> matches(IndexLookup lookup, LookupResult first) {
        var size = new AtomicInteger(1);
        return Stream.iterate(first, Objects::nonNull, batch -> {
                    List<Match> found = batch.matches();
                    int next = size.updateAndGet(last -> Math.min(4 * last, LARGEST_BATCH));
                    return batch.exhausted() || found.isEmpty()
                            ? null
                            : lookups.find(
                                    lookup.from(found.get(found.size() - 1).place(), next));
                })
                .flatMap(batch -> batch.matches().stream());
    }
}
