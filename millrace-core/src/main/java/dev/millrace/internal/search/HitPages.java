package dev.millrace.internal.search;

import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.plan.PageCursor;
import dev.millrace.internal.search.HitReader.HitBatch;
import dev.millrace.spi.search.Counting;
import dev.millrace.spi.search.IndexLookup.LookupResult;
import dev.millrace.spi.search.IndexLookup.Match;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the hits of one page.
 *
 * <p>In the order of fields, a page goes on after the last hit. By relevance that is not enough, since each write moves all
 * scores. So the ranking is read again from its top, and the page has the best hits that the {@link Trail} lacks. Where that
 * would be too much to read, it goes on after the last hit, and says whether anything has moved.
 */
final class HitPages {
    private static final int RESCORINGS = 5;
    private static final int SKIPPED_AT_ONCE = 1_024;

    /** Every server returns this many matches at once. */
    private static final int DEEPEST = Limits.PAGE_ITEMS + 1;

    private final HitReader reader;
    private final Ranking ranking;
    private final boolean isCertain;
    private final int limit;
    private final Counting counting;

    /**
     * One page.
     *
     * @param counted the lookup that has the page's counts
     * @param end the rank to go on from; null on the last page
     */
    record HitPage(
            List<Match> hits,
            long total,
            LookupResult counted,
            @Nullable PageCursor end,
            Trail trail,
            boolean isShifted) {
        HitPage shifted(boolean isShifted) {
            return new HitPage(hits, total, counted, end, trail, isShifted);
        }
    }

    /** @param isCertain whether each of the index's matches is a hit */
    HitPages(HitReader reader, Ranking ranking, boolean isCertain, int limit, Counting counting) {
        this.reader = reader;
        this.ranking = ranking;
        this.isCertain = isCertain;
        this.limit = limit;
        this.counting = counting;
    }

    HitPage at(int offset) {
        if (offset == 0) {
            return after(null, Trail.EMPTY);
        }
        if (canReadFromTop(offset)) {
            LookupResult top = reader.places(null, offset + limit + 1, counting);
            List<Match> all = top.matches();
            int skipped = Math.min(offset, all.size());
            Trail trail = Trail.EMPTY.plus(all.subList(0, skipped), top.total());
            return load(top, new Trail.Remainder(all.subList(skipped, all.size()), trail, false));
        }
        PageCursor last = skip(offset);
        return last == null ? at(0) : following(last, Trail.UNKNOWN).shifted(false);
    }

    HitPage resume(PageCursor last, Trail trail) {
        if (!canReadFromTop(trail.size())) {
            return following(last, trail);
        }
        LookupResult top = reader.places(null, (int) trail.size() + limit + 1, counting);
        Trail.Remainder rest = trail.follow(top.matches());
        if (rest.isShifted() && !top.exhausted()) {
            top = reader.places(null, DEEPEST, counting);
            rest = trail.follow(top.matches());
        }
        return rest.matches().isEmpty() && !top.exhausted() ? following(last, Trail.UNKNOWN) : load(top, rest);
    }

    private boolean canReadFromTop(long given) {
        return ranking.order() == null && isCertain && given + limit < DEEPEST;
    }

    private HitPage load(LookupResult top, Trail.Remainder rest) {
        List<Match> chosen =
                rest.matches().subList(0, Math.min(limit, rest.matches().size()));
        if (chosen.isEmpty()) {
            return new HitPage(List.of(), top.total(), top, null, rest.trail(), rest.isShifted());
        }
        HitBatch batch = reader.withKeys(
                chosen.stream().map(match -> match.place().key()).toList());
        Match last = batch.hasMore() ? batch.hits().get(batch.hits().size() - 1) : chosen.get(chosen.size() - 1);
        boolean hasMore = batch.hasMore() || chosen.size() < rest.matches().size() || !top.exhausted();
        boolean endsAllGiven = top.matches().indexOf(chosen.get(chosen.size() - 1)) + 1
                == rest.trail().size() + chosen.size();
        return new HitPage(
                batch.hits(),
                top.total(),
                top,
                hasMore ? ranking.rank(last) : null,
                rest.trail().plus(batch.hits(), endsAllGiven ? top.total() : Trail.UNSURE),
                rest.isShifted());
    }

    /** By relevance it goes on from the score that the last hit has now, or all that tie with it would be skipped or repeated. */
    private HitPage following(PageCursor last, Trail trail) {
        if (ranking.order() != null) {
            return after(last, trail);
        }
        PageCursor from = last;
        boolean hasMoved = false;
        for (int attempt = 0; ; attempt++) {
            HitPage page = after(from, trail);
            PageCursor now = reader.rescore(last.key()).orElse(null);
            boolean isThere = now != null && ranking.comparator().compare(now, from) == 0;
            hasMoved |= !isThere;
            if (now == null || isThere || attempt == RESCORINGS) {
                return page.shifted(hasMoved || page.total() != trail.total());
            }
            from = now;
        }
    }

    private HitPage after(@Nullable PageCursor last, Trail trail) {
        HitBatch batch = reader.after(last, limit, counting);
        List<Match> hits = batch.hits();
        long total = Math.max(reader.total(batch.first().total()), hits.size());
        return new HitPage(
                hits,
                total,
                batch.first(),
                batch.hasMore() ? ranking.rank(hits.get(hits.size() - 1)) : null,
                ranking.order() == null && batch.hasMore() ? trail.plus(hits, total) : Trail.EMPTY,
                false);
    }

    /** Returns the rank of the last of so many hits, or of the last of all; null if there is none. */
    private @Nullable PageCursor skip(int offset) {
        PageCursor last = null;
        boolean needsDocuments = !isCertain;
        for (int left = offset; left > 0; ) {
            List<Match> passed = needsDocuments
                    ? reader.after(last, Math.min(left, SKIPPED_AT_ONCE), Counting.NONE)
                            .hits()
                    : reader.places(last, Math.min(left, DEEPEST), Counting.NONE)
                            .matches();
            if (passed.isEmpty()) {
                break;
            }
            Match end = passed.get(passed.size() - 1);
            if (!needsDocuments && !end.place().cutPrefix().isEmpty()) {
                needsDocuments = true;
            } else {
                last = ranking.rank(end);
                left -= passed.size();
            }
        }
        return last;
    }
}
