package dev.millrace.internal.plan;

import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.sql.ConditionBinder;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Scalars;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.query.Tally;
import dev.millrace.spi.query.ValueOrder;
import dev.millrace.spi.query.ValueReader;
import dev.millrace.spi.query.ValueWriter;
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
        SortOrder order,
        int limit,
        @Nullable PageCursor after) implements QueryPlan<Documents<Json>> {
    static PagePlan of(Schema schema, Query query) {
        String ordering = query.order();
        SortOrder order = ordering == null || ordering.isBlank() ? SortOrder.BY_KEY : SortOrder.parse(schema, ordering);
        String cursor = query.cursor();
        PageCursor after = cursor == null
                ? null
                : PageCursor.decode(
                        cursor, order.id(), Scalars.classOf(order.field().type()));
        return new PagePlan(new Selection(schema, ConditionBinder.parse(schema, query)), order, query.limit(), after);
    }

    static PagePlan read(Selection selection, ValueReader in) {
        var order = new SortOrder(selection.schema().field(in.text()), in.flag());
        return new PagePlan(
                selection, order, (int) in.count(), in.flag() ? new PageCursor(in.value(), in.text()) : null);
    }

    @Override
    public byte[] encode() {
        ValueWriter out = QueryPlans.begin(QueryPlans.PAGE, selection);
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

    private int compare(PageCursor left, PageCursor right) {
        int byValue = order.compare(left.value(), right.value());
        return byValue != 0 ? byValue : ValueOrder.compare(left.key(), right.key());
    }

    private record Item(PageCursor place, Json document) {}

    private final class PageTally implements Tally<Documents<Json>> {
        private final Predicate<QueryRow> matcher = selection.matcher();
        private final Function<QueryRow, List<Object>> sortValues = schema().reader(order.field());
        private final TopN<Item> top = new TopN<>(
                (left, right) -> compare(left.place(), right.place()),
                limit,
                Limits.PAGE_BYTES,
                item -> item.document().size());

        @Override
        public void add(QueryRow row) {
            if (!matcher.test(row)) {
                return;
            }
            var place = new PageCursor(order.sortValue(sortValues.apply(row)), row.key());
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
            top.merge(encoded, in -> new Item(new PageCursor(in.value(), in.text()), Json.trusted(in.bytes())));
        }

        @Override
        public Documents<Json> result() {
            var documents = new ArrayList<Keyed<Json>>(top.items().size());
            PageCursor last = null;
            for (Item item : top.items()) {
                last = item.place();
                documents.add(new Keyed<>(last.key(), item.document()));
            }
            String cursor = last != null && top.isCut() ? last.encode(order.id()) : null;
            return new Documents<>(Collections.unmodifiableList(documents), cursor, 0);
        }
    }
}
