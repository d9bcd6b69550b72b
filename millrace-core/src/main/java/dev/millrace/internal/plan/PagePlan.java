package dev.millrace.internal.plan;

import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Keyed;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.Conditions;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Scalars;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.Seek;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.query.Tally;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The plan for one page of documents.
 *
 * @param after where the previous page ended; null for the first page
 */
record PagePlan(
        QueryPlans.PlanSource source,
        @Override Schema schema,
        @Override Condition where,
        SortOrder order,
        int limit,
        @Nullable PageCursor after)
        implements QueryPlan<Documents<Json>> {

    /** Plans the page that the source's limit and cursor give. */
    static PagePlan of(QueryPlans.PlanSource source, Schema schema, Condition where, SortOrder order) {
        String cursor = source.query().cursor();
        List<Class<?>> types = order.keys().stream()
                .<Class<?>>map(key -> Scalars.classOf(key.field().type()))
                .toList();
        return new PagePlan(
                source,
                schema,
                where,
                order,
                source.query().limit(),
                cursor == null ? null : PageCursor.decode(cursor, order.id(), types));
    }

    @Override
    public byte[] encode() {
        return source.encode();
    }

    @Override
    public Optional<Seek> seek() {
        return Optional.of(
                after == null
                        ? new Seek(order, null, null, limit)
                        : new Seek(order, after.value(), after.key(), limit));
    }

    @Override
    public Tally<Documents<Json>> tally() {
        return new BoundedTally<>(PageTally::new);
    }

    private final class PageTally implements Tally<Documents<Json>> {
        private final Predicate<QueryRow> matcher = Conditions.matcher(schema, where);
        private final Function<QueryRow, @Nullable Object> sortValue = order.reader(schema);
        private final Comparator<PageCursor> comparator = PageCursor.comparator(order);
        private final TopN<PageCursor, Json> page =
                new TopN<>(comparator, limit, Limits.PAGE_BYTES, (position, document) -> document.size());

        @Override
        public boolean add(QueryRow row) {
            if (!matcher.test(row)) {
                return true;
            }
            var position = new PageCursor(sortValue.apply(row), row.key());
            return (after != null && comparator.compare(position, after) <= 0) || page.offer(position, row::document);
        }

        @Override
        public byte[] encode() {
            return page.encode((out, position) -> position.write(out), (out, document) -> out.bytes(document.bytes()));
        }

        @Override
        public void merge(byte[] encoded) {
            page.merge(encoded, PageCursor::read, in -> Json.trusted(in.bytes()));
        }

        @Override
        public Documents<Json> result() {
            page.keepAlone();
            var documents = new ArrayList<Keyed<Json>>();
            page.entries().forEach((position, document) -> documents.add(new Keyed<>(position.key(), document)));
            boolean more = page.isTruncated() && !documents.isEmpty();
            return new Documents<>(
                    List.copyOf(documents), more ? page.entries().lastKey().encode(order.id()) : null, 0);
        }
    }
}
