package dev.millrace.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.sql.ConditionBinder;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Scalars;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.query.ValueReader;
import dev.millrace.spi.query.ValueWriter;
import java.util.List;

/** Makes plans for pages, and reads the plans that other members send. */
public final class QueryPlans {
    private static final byte FORMAT = 1;

    /**
     * What a plan is made from. It travels in the plan's place, and each member plans it again.
     *
     * @param isStatement whether the query's condition is a whole {@code SELECT}
     */
    record PlanSource(List<Field> fields, Query query, boolean isStatement) {
        byte[] encode() {
            return new ValueWriter().count(FORMAT).bytes(Json.of(this).bytes()).toBytes();
        }
    }

    private QueryPlans() {}

    /**
     * Plans one page of a query. The page is cut short once it holds 16 MiB, and has a cursor exactly if more follows.
     *
     * @throws MillraceException {@code invalid_query} if the condition, order or cursor cannot be used
     */
    public static QueryPlan<Documents<Json>> page(Schema schema, Query query) {
        String ordering = query.order();
        SortOrder order = ordering == null || ordering.isBlank() ? SortOrder.BY_KEY : SortOrder.parse(schema, ordering);
        String cursor = query.cursor();
        List<Class<?>> types = order.keys().stream()
                .<Class<?>>map(key -> Scalars.classOf(key.field().type()))
                .toList();
        PageCursor after = cursor == null ? null : PageCursor.decode(cursor, order.id(), types);
        var source = new PlanSource(schema.fields(), query, false);
        return new PagePlan(source, schema, ConditionBinder.parse(schema, query), order, query.limit(), after);
    }

    /**
     * Reads what {@link QueryPlan#encode} gave.
     *
     * @throws MillraceException {@code newer_format} if a later release wrote it
     */
    public static QueryPlan<?> decode(byte[] encoded) {
        var in = new ValueReader(encoded);
        Limits.checkFormat("another member's query", (int) in.count(), FORMAT);
        PlanSource source = Json.trusted(in.bytes()).as(PlanSource.class);
        var schema = new Schema(source.fields);
        Query query = source.query;
        return source.isStatement
                ? Statement.parse(requireNonNull(query.condition()), query.parameters())
                        .plan(schema)
                : page(schema, query);
    }
}
