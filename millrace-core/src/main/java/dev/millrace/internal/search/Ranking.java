package dev.millrace.internal.search;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.plan.PageCursor;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.IndexLookup;
import dev.millrace.spi.search.IndexLookup.Match;
import dev.millrace.spi.search.IndexLookup.SortPosition;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The exact order of hits. It is the index's own, except among strings that are cut to the same term.
 *
 * <p>A hit's rank is a {@link PageCursor} whose value is its score, or its sort value as whole sortable texts.
 *
 * @param order null for the best first
 */
record Ranking(IndexLayout layout, @Nullable SortOrder order) {
    private static final SortOrder BY_SCORE = new SortOrder(Schema.KEY, true);

    /** Returns the order as a {@link IndexLookup} names it. */
    @Nullable
    SortOrder ofIndex() {
        return order == null ? null : order.map(layout::termSlot);
    }

    PageCursor rank(Match match) {
        SortPosition place = match.place();
        if (order == null) {
            return new PageCursor(BigDecimal.valueOf(place.score()), place.key());
        }
        var texts = new ArrayList<@Nullable Object>(place.terms());
        if (!place.cutPrefix().isEmpty()) {
            Schema schema = layout.schema();
            List<@Nullable Object> whole =
                    order.parts(order.reader(schema).apply(QueryRow.of(schema, place.key(), match.document())));
            for (int i = 0; i < texts.size(); i++) {
                if (IndexLayout.isCut(place.terms().get(i))) {
                    texts.set(i, whole.get(i));
                }
            }
        }
        return new PageCursor(order.sortValue(texts), place.key());
    }

    /** Returns the last place in the index up to which everything comes at or before a rank. */
    SortPosition place(PageCursor rank) {
        return order == null
                ? new SortPosition(List.of(), ((BigDecimal) requireNonNull(rank.value())).floatValue(), rank.key())
                : SortPosition.of(layout, order, rank.value(), rank.key());
    }

    Comparator<PageCursor> comparator() {
        return PageCursor.comparator(order == null ? BY_SCORE : order);
    }

    String encode(PageCursor rank) {
        return rank.encode(id());
    }

    PageCursor decode(String cursor) {
        return PageCursor.decode(
                cursor,
                id(),
                order == null
                        ? List.of(BigDecimal.class)
                        : Collections.nCopies(order.keys().size(), String.class));
    }

    private String id() {
        return "search by " + (order == null ? "score" : order.id());
    }
}
