package dev.millrace.internal.search;

import dev.millrace.internal.plan.PageCursor;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.IndexLookup;
import dev.millrace.spi.search.IndexLookup.Match;
import dev.millrace.spi.search.IndexLookup.SortPosition;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The exact order of hits. It is the index's own, except among strings that are cut to the same term.
 *
 * <p>A hit's rank is a {@link PageCursor} whose value is its score or its whole sortable text.
 *
 * @param order null for the best first
 */
record Ranking(IndexLayout layout, @Nullable SortOrder order) {
    private static final SortOrder BY_SCORE = new SortOrder(Schema.KEY, true);

    /** Returns the order as a {@link IndexLookup} names it. */
    @Nullable
    SortOrder ofIndex() {
        return order == null ? null : new SortOrder(layout.termSlot(order.field()), order.descending());
    }

    PageCursor rank(Match match) {
        SortPosition place = match.place();
        if (order == null) {
            return new PageCursor(BigDecimal.valueOf(place.score()), place.key());
        }
        if (!IndexLayout.isCut(place.term())) {
            return new PageCursor(place.term(), place.key());
        }
        Schema schema = layout.schema();
        List<Object> texts = schema.read(match.document())
                .values(schema.numberOf(order.field().name()));
        return new PageCursor(order.sortValue(texts), place.key());
    }

    /** Returns the last place in the index up to which everything comes at or before a rank. */
    SortPosition place(PageCursor rank) {
        if (rank.value() instanceof BigDecimal score) {
            return new SortPosition(null, score.floatValue(), rank.key());
        }
        String term = rank.value() == null ? null : IndexLayout.term(rank.value());
        return new SortPosition(term, 0, IndexLayout.isCut(term) ? "" : rank.key());
    }

    Comparator<PageCursor> comparator() {
        return PageCursor.comparator(order == null ? BY_SCORE : order);
    }

    String encode(PageCursor rank) {
        return rank.encode(id());
    }

    PageCursor decode(String cursor) {
        return PageCursor.decode(cursor, id(), order == null ? BigDecimal.class : String.class);
    }

    private String id() {
        return "search by " + (order == null ? "score" : order.id());
    }
}
