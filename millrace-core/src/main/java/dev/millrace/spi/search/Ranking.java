package dev.millrace.spi.search;

import dev.millrace.spi.query.Cursor;
import dev.millrace.spi.query.Order;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.Values;
import dev.millrace.spi.search.Lookup.Match;
import dev.millrace.spi.search.Lookup.Place;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The exact order of hits. It is the index's own, except among texts that are cut to the same term.
 *
 * <p>A hit's rank is a {@link Cursor} whose value is its score or its whole sortable text.
 *
 * @param order null for the best first
 */
record Ranking(Layout layout, @Nullable Order order) implements Comparator<Cursor> {
    private static final Order FALLING = new Order(Schema.KEY, true);

    /** Returns the order as a {@link Lookup} names it. */
    @Nullable
    Order ofIndex() {
        return order == null ? null : new Order(layout.termSlot(order.field()), order.descending());
    }

    Cursor rank(Match match) {
        Place place = match.place();
        if (order == null) {
            return new Cursor(BigDecimal.valueOf(place.score()), place.key());
        }
        if (!Layout.isCut(place.term())) {
            return new Cursor(place.term(), place.key());
        }
        Schema schema = layout.schema();
        List<Object> texts = schema.read(match.document())
                .values(schema.numberOf(order.field().name()));
        return new Cursor(order.sortValue(texts), place.key());
    }

    /** Returns the last place in the index up to which everything comes at or before a rank. */
    Place place(Cursor rank) {
        if (rank.value() instanceof BigDecimal score) {
            return new Place(null, score.floatValue(), rank.key());
        }
        String term = rank.value() == null ? null : Layout.term(rank.value());
        return new Place(term, 0, Layout.isCut(term) ? "" : rank.key());
    }

    @Override
    public int compare(Cursor left, Cursor right) {
        int byValue = (order == null ? FALLING : order).compare(left.value(), right.value());
        return byValue == 0 ? Values.compare(left.key(), right.key()) : byValue;
    }

    String encode(Cursor rank) {
        return rank.encode(id());
    }

    Cursor decode(String cursor) {
        return Cursor.decode(cursor, id(), order == null ? BigDecimal.class : String.class);
    }

    private String id() {
        return "search by " + (order == null ? "score" : order.id());
    }
}
