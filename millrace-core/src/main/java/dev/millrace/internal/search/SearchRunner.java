package dev.millrace.internal.search;

import dev.millrace.failure.MillraceException;
import dev.millrace.index.Hits;
import dev.millrace.index.Hits.Hit;
import dev.millrace.index.MatchMode;
import dev.millrace.index.Search;
import dev.millrace.internal.plan.PageCursor;
import dev.millrace.internal.sql.ConditionBinder;
import dev.millrace.json.Json;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.search.Counting;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.IndexLookup;
import dev.millrace.spi.search.IndexLookup.LookupResult;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.spi.search.SearchText;
import dev.millrace.spi.search.TextQuery;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One page of a search, worked out the same way on every back end. A back end only answers {@link IndexLookup}s, and most
 * first pages take one.
 */
public final class SearchRunner {
    private final CountedLookups lookups;
    private final IndexLayout layout;
    private final Search search;
    private final MatchMode mode;
    private final SearchText text;
    private final Condition where;
    private final Ranking ranking;
    private final Facets facets;

    private SearchRunner(Function<IndexLookup, LookupResult> index, IndexLayout layout, Search search) {
        this.lookups = new CountedLookups(index);
        this.layout = layout;
        this.search = search;
        mode = Objects.requireNonNullElse(
                search.mode(), layout.definition().options().match());
        text = SearchText.parse(search.text(), layout, mode);
        where = new Condition.And(Stream.concat(
                        Stream.of(ConditionBinder.parse(
                                layout.schema(), layout.definition().options(), search.query())),
                        text.values().stream())
                .toList());
        String order = search.query().order();
        SortOrder usual = text.parts().isEmpty() ? SortOrder.BY_KEY : null;
        ranking =
                new Ranking(layout, order == null || order.isBlank() ? usual : SortOrder.parse(layout.schema(), order));
        facets = new Facets(layout, search);
    }

    /**
     * Does what {@link SearchIndex#search(Search)} promises.
     *
     * @throws MillraceException {@code invalid_query} if the condition, the order, a facet or the cursor cannot be used
     */
    public static Hits<Json> run(Function<IndexLookup, LookupResult> index, IndexLayout layout, Search search) {
        var runner = new SearchRunner(index, layout, search);
        String cursor = search.query().cursor();
        return cursor == null ? runner.firstPage() : runner.resume(cursor);
    }

    private Hits<Json> firstPage() {
        boolean isBest = mode == MatchMode.BEST;
        long unknown = isBest
                ? new BestMatch(text, layout)
                        .findUnknown(lookups, Pushdown.of(where, layout).may())
                : 0;
        Hits<Json> page = page(unknown, false, pages -> pages.at(search.offset()));
        boolean canRelax = isBest
                && text.parts().stream().filter(part -> !part.isLeftOut()).count() > 1;
        return page.total() == 0 && canRelax ? page(unknown, true, pages -> pages.at(search.offset())) : page;
    }

    private Hits<Json> resume(String given) {
        SearchCursor cursor = SearchCursor.decode(given, id()).orElse(new SearchCursor(given, 0, false, Trail.UNKNOWN));
        PageCursor last = ranking.decode(cursor.place());
        return page(cursor.unknown(), cursor.isRelaxed(), pages -> pages.resume(last, cursor.trail()));
    }

    private Hits<Json> page(long unknown, boolean isRelaxed, Function<HitPages, HitPages.HitPage> choose) {
        List<TextQuery> parts = mode == MatchMode.BEST ? new BestMatch(text, layout).queries(unknown) : text.queries();
        var criteria = new SearchCriteria(layout, parts, mode != MatchMode.ANY && !isRelaxed, where);
        var reader = new HitReader(lookups, criteria, ranking);
        boolean isCertain = criteria.areCertain();
        HitPages.HitPage page = choose.apply(new HitPages(
                reader, ranking, isCertain, search.query().limit(), isCertain ? facets.counting() : Counting.NONE));
        var highlighter = new Highlighter(layout, criteria.words());
        List<Hit<Json>> hits = page.hits().stream()
                .map(match -> new Hit<>(
                        match.place().key(),
                        criteria.hasWords() ? match.place().score() : 1,
                        match.document(),
                        search.highlights() ? highlighter.highlights(match.document()) : null))
                .toList();
        Hits<Json> answer = new Hits<>(
                        page.total(),
                        hits,
                        cursorOf(page, unknown, isRelaxed),
                        page.counted().rejections())
                .withNotices(
                        unknown == 0 ? Map.of() : highlighter.corrections(page.hits()),
                        isRelaxed && page.total() > 0,
                        page.isShifted());
        return facets.addTo(answer, isCertain ? page.counted().counted() : null, reader);
    }

    /** Where the place says all that there is to know, it is the cursor by itself. */
    private @Nullable String cursorOf(HitPages.HitPage page, long unknown, boolean isRelaxed) {
        PageCursor end = page.end();
        if (end == null) {
            return null;
        }
        return ranking.order() != null && unknown == 0 && !isRelaxed
                ? ranking.encode(end)
                : new SearchCursor(ranking.encode(end), unknown, isRelaxed, page.trail()).encode(id());
    }

    private String id() {
        return "search for " + mode.id() + " of " + search.text();
    }
}
