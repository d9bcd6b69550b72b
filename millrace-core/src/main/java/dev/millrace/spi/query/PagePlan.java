package dev.millrace.spi.query;

import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The plan for one page of documents.
 *
 * @param after where the page before ended; null for the first page
 */
record PagePlan(
        Selection selection,
        Order order,
        int limit,
        @Nullable Cursor after) implements Plan<Documents<Json>> {
    static PagePlan of(Schema schema, Query query) {
        String ordering = query.order();
        Order order = ordering == null || ordering.isBlank() ? Order.BY_KEY : Order.parse(schema, ordering);
        String cursor = query.cursor();
        Cursor after = cursor == null
                ? null
                : Cursor.decode(
                        cursor, order.id(), Scalars.classOf(order.field().type()));
        return new PagePlan(new Selection(schema, Conditions.parse(schema, query)), order, query.limit(), after);
    }

    static PagePlan read(Selection selection, ValueReader in) {
        var order = new Order(selection.schema().field(in.text()), in.flag());
        return new PagePlan(selection, order, (int) in.count(), in.flag() ? new Cursor(in.value(), in.text()) : null);
    }

    @Override
    public byte[] encode() {
        ValueWriter out = Plans.begin(Plans.PAGE, selection);
        out.value(order.field().name()).value(order.descending()).count(limit).value(after != null);
        return (after == null ? out : out.value(after.value()).value(after.key())).toBytes();
    }

    @Override
    public Schema schema() {
        return selection.schema();
    }

    @Override
    public Condition where() {
        return selection.where();
    }

    @Override
    public Tally<Documents<Json>> tally() {
        return new PageTally();
    }

    private int compare(Cursor left, Cursor right) {
        int byValue = order.compare(left.value(), right.value());
        return byValue != 0 ? byValue : Values.compare(left.key(), right.key());
    }

    private record Item(Cursor place, Json document) {}

    private final class PageTally implements Tally<Documents<Json>> {
        private final Predicate<Row> matcher = selection.matcher();
        private final Function<Row, List<Object>> sortValues = schema().reader(order.field());
        private final Top<Item> top = new Top<>(
                (left, right) -> compare(left.place(), right.place()),
                limit,
                Limits.PAGE_BYTES,
                item -> item.document().size());

        @Override
        public void add(Row row) {
            if (!matcher.test(row)) {
                return;
            }
            var place = new Cursor(order.sortValue(sortValues.apply(row)), row.key());
            if ((after == null || compare(place, after) > 0) && !top.turnsAway(new Item(place, Json.NULL))) {
                top.add(new Item(place, row.document()));
            }
        }

        @Override
        public byte[] encode() {
            return top.encode((out, item) -> out.value(item.place().value())
                    .value(item.place().key())
                    .bytes(item.document().bytes()));
        }

        @Override
        public void merge(byte[] encoded) {
            top.merge(encoded, in -> new Item(new Cursor(in.value(), in.text()), Json.trusted(in.bytes())));
        }

        @Override
        public Documents<Json> result() {
            var documents = new ArrayList<Keyed<Json>>(top.items().size());
            Cursor last = null;
            for (Item item : top.items()) {
                last = item.place();
                documents.add(new Keyed<>(last.key(), item.document()));
            }
            String cursor = last != null && top.isCut() ? last.encode(order.id()) : null;
            return new Documents<>(Collections.unmodifiableList(documents), cursor, 0);
        }
    }
}
