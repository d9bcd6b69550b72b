package dev.millrace.internal.search;

import dev.millrace.internal.limit.Limits;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.Seek;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.query.Tally;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.IndexLookup;
import dev.millrace.spi.search.IndexLookup.LookupResult;
import dev.millrace.spi.search.IndexLookup.Match;
import dev.millrace.spi.search.IndexLookup.SortPosition;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.spi.search.TextQuery;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs a query's plan over a search index. The index only narrows and orders the rows, and the plan's own tally decides, so the
 * result is the grid's to the letter.
 */
public final class IndexQuery<R> {

    private static final int BATCH = 1_024;

    /** Beyond this share of the documents, a scan of the store is quicker than fetching them from the index. */
    private static final int SELECTIVE = 8;

    private final SearchIndex index;
    private final IndexLayout layout;
    private final QueryPlan<R> plan;
    private final Condition filter;
    private final long documents;

    public IndexQuery(SearchIndex index, QueryPlan<R> plan, long documents) {
        this.index = index;
        this.layout = index.layout();
        this.plan = plan;
        this.filter = Pushdown.of(plan.where(), layout).may();
        this.documents = documents;
    }

    /** Returns false for a plan that needs every document, which no index can spare it. */
    public static boolean canHelp(QueryPlan<?> plan) {
        return pageOf(plan).isPresent() || !plan.where().equals(Condition.ALWAYS);
    }

    /** Returns whether {@link #run} would begin with the index. */
    public boolean isWorthwhile() {
        LookupResult count = count();
        return count.rejections() == 0 && (pageOf(plan).isPresent() || isSelective(count));
    }

    /** Returns nothing if the index lacks documents that it has rejected, or a scan would be quicker. */
    public Optional<R> run() {
        return pageOf(plan)
                .flatMap(this::inOrder)
                .or(() -> isSelective(count())
                        ? inOrder(new Seek(SortOrder.BY_KEY, null, null, BATCH), false)
                        : Optional.empty());
    }

    private static Optional<Seek> pageOf(QueryPlan<?> plan) {
        return plan.seek().filter(seek -> seek.rows() <= Limits.PAGE_ITEMS);
    }

    private LookupResult count() {
        return index.find(new IndexLookup(TextQuery.everything(), filter, slotOf(SortOrder.BY_KEY), null, 1));
    }

    private boolean isSelective(LookupResult count) {
        return !plan.where().equals(Condition.ALWAYS) && count.total() <= Math.max(BATCH, documents / SELECTIVE);
    }

    private Optional<R> inOrder(Seek seek) {
        return inOrder(seek, true);
    }

    /**
     * Each lookup sees the index at one moment. In the order of a field, a document can move from one lookup's share to another's,
     * so there the first lookup must hold the whole result.
     *
     * @param isPlansOrder whether the rows come as the plan takes them, so that it can stop early
     */
    private Optional<R> inOrder(Seek seek, boolean isPlansOrder) {
        boolean isByKey = seek.order().keys().get(0).field().equals(Schema.KEY);
        Tally<R> tally = plan.tally();
        var lookups = new CountedLookups(index::find);
        var lookup =
                new IndexLookup(TextQuery.everything(), filter, slotOf(seek.order()), startOf(seek), seek.rows() + 1);
        for (boolean isFirst = true; ; isFirst = false) {
            LookupResult found = lookups.find(lookup);
            if (found.rejections() > 0) {
                return Optional.empty();
            }
            for (Match match : found.matches()) {
                boolean wantsMore =
                        tally.add(QueryRow.of(plan.schema(), match.place().key(), match.document()));
                // Among long values that are cut to one term, the index's order is not the plan's.
                if (!wantsMore && isPlansOrder && match.place().cutPrefix().isEmpty()) {
                    return Optional.of(tally.result());
                }
                if (!isFirst && !isByKey) {
                    return Optional.empty();
                }
            }
            if (found.exhausted() || found.matches().isEmpty()) {
                return Optional.of(tally.result());
            }

            lookup = lookup.from(
                    found.matches().get(found.matches().size() - 1).place(),
                    isFirst && isPlansOrder ? 1 : Math.min(4 * lookup.size(), BATCH));
        }
    }

    private SortOrder slotOf(SortOrder order) {
        return order.map(layout::termSlot);
    }

    private @Nullable SortPosition startOf(Seek seek) {
        String key = seek.afterKey();
        return key == null ? null : SortPosition.of(layout, seek.order(), seek.afterValue(), key);
    }
}
