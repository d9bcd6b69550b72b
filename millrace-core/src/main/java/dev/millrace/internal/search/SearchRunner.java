package dev.millrace.internal.search;

import dev.millrace.failure.MillraceException;
import dev.millrace.index.Hits;
import dev.millrace.index.Hits.Hit;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.plan.PageCursor;
import dev.millrace.internal.plan.TopN;
import dev.millrace.internal.sql.ConditionBinder;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.IndexLookup;
import dev.millrace.spi.search.IndexLookup.LookupResult;
import dev.millrace.spi.search.IndexLookup.Match;
import dev.millrace.spi.search.SearchIndex;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One page of a search, worked out the same way on every back end. A back end only answers {@link IndexLookup}s, and most
 * first pages take one.
 */
public final class SearchRunner {
    private static final SortOrder BY_KEY = new SortOrder(Field.keyword(IndexLayout.KEY), false);
    private static final int CHECKED_AT_ONCE = 256;
    private static final int LARGEST_BATCH = 1_024;
    private static final int RESCORINGS = 5;

    private final CountedLookups lookups;
    private final SearchCriteria criteria;
    private final Ranking ranking;
    private final int limit;

    private SearchRunner(Function<IndexLookup, LookupResult> index, IndexLayout layout, String text, Query query) {
        lookups = new CountedLookups(index);
        criteria = new SearchCriteria(layout, text, ConditionBinder.parse(layout.schema(), query));
        String order = query.order();
        SortOrder usual = criteria.phrases().isEmpty() ? SortOrder.BY_KEY : null;
        ranking =
                new Ranking(layout, order == null || order.isBlank() ? usual : SortOrder.parse(layout.schema(), order));
        limit = query.limit();
    }

    /**
     * Does what {@link SearchIndex#search} promises.
     *
     * @throws MillraceException {@code invalid_query} if the condition, the order or the cursor cannot be used
     */
    public static Hits<Json> run(
            Function<IndexLookup, LookupResult> index, IndexLayout layout, String text, Query query) {
        var search = new SearchRunner(index, layout, text, query);
        String cursor = query.cursor();
        return cursor == null ? search.page(null) : search.resume(search.ranking.decode(cursor));
    }

    /**
     * Every write and merge shifts all scores a little, which would make a cursor skip or repeat all the hits that tie
     * with its own. So it goes on from the score that its document has now.
     */
    private Hits<Json> resume(PageCursor given) {
        PageCursor after = given;
        for (int attempt = 0; ; attempt++) {
            Hits<Json> page = page(after);
            PageCursor now = ranking.order() == null ? rescore(after) : after;
            if (ranking.comparator().compare(now, after) == 0 || attempt == RESCORINGS) {
                return page;
            }
            after = now;
        }
    }

    private PageCursor rescore(PageCursor cursor) {
        var itself = new Condition.In(Field.keyword(IndexLayout.KEY), List.of(cursor.key()));
        List<Match> matches = lookups.find(new IndexLookup(criteria.phrases(), itself, null, null, 1))
                .matches();
        lookups.release();
        return matches.isEmpty() ? cursor : ranking.rank(matches.get(0));
    }

    private Hits<Json> page(@Nullable PageCursor after) {
        var lookup = new IndexLookup(
                criteria.phrases(),
                criteria.filter(),
                ranking.ofIndex(),
                after == null ? null : ranking.place(after),
                limit + 1);
        var top = new TopN<PageCursor, Match>(
                ranking.comparator(),
                limit,
                Limits.PAGE_BYTES,
                (rank, match) -> match.document().size());
        LookupResult first = lookups.find(lookup);
        gather(matches(lookup, first).iterator(), after, top);
        long misses = first.total() == 0
                ? 0
                : criteria.uncertain().map(this::countMisses).orElse(0L);
        lookups.release();
        return new Hits<>(
                Math.max(first.total() - misses, top.entries().size()),
                top.entries().values().stream().map(this::hit).toList(),
                top.isTruncated() ? ranking.encode(top.entries().lastKey()) : null,
                first.rejections());
    }

    private void gather(Iterator<Match> matches, @Nullable PageCursor after, TopN<PageCursor, Match> top) {
        Comparator<PageCursor> order = ranking.comparator();

        boolean mustCheck = criteria.uncertain().isPresent();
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

    /** Counts the index's matches that turn out not to be hits. */
    private long countMisses(Condition uncertain) {
        var filter = new Condition.And(List.of(criteria.filter(), uncertain));
        var lookup = new IndexLookup(criteria.phrases(), filter, BY_KEY, null, CHECKED_AT_ONCE);
        return matches(lookup, lookups.find(lookup))
                .filter(match -> !criteria.areMetBy(match))
                .count();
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

    private Hit<Json> hit(Match match) {
        return new Hit<>(
                match.place().key(),
                criteria.phrases().isEmpty() ? 1 : match.place().score(),
                match.document());
    }
}
