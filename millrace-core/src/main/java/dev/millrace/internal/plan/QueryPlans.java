package dev.millrace.internal.plan;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Query;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.ValueReader;
import dev.millrace.spi.query.ValueWriter;

/** Makes plans, and reads those that other members send. */
public final class QueryPlans {
    static final int PAGE = 0;
    static final int SELECT = 1;

    private static final int FORMAT = 1;

    private QueryPlans() {}

    /**
     * Plans one page of a query. The page is cut short once it holds 16 MiB, and has a cursor exactly if more follows.
     *
     * @throws MillraceException {@code invalid_query} if the condition, order or cursor cannot be used
     */
    public static QueryPlan<Documents<Json>> page(Schema schema, Query query) {
        return PagePlan.of(schema, query);
    }

    /**
     * Reads what {@link QueryPlan#encode} gave.
     *
     * @throws MillraceException {@code newer_format} if a later release wrote it
     */
    public static QueryPlan<?> decode(byte[] encoded) {
        var in = new ValueReader(encoded);
        Limits.checkFormat("another member's query", (int) in.count(), FORMAT);
        int kind = (int) in.count();
        Selection selection = Selection.read(in);
        return switch (kind) {
            case PAGE -> PagePlan.read(selection, in);
            case SELECT -> SelectPlan.read(selection, in);
            default -> throw new IllegalArgumentException("the plan is damaged");
        };
    }

    static ValueWriter begin(int kind, Selection selection) {
        var out = new ValueWriter().count(FORMAT).count(kind);
        selection.write(out);
        return out;
    }
}
