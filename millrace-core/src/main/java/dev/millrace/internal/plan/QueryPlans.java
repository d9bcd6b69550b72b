package dev.millrace.internal.plan;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.sql.ConditionBinder;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Scalars;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.query.ValueReader;
import dev.millrace.spi.query.ValueWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes plans for pages, and reads the plans that other members send. Every plan begins with its schema and filter. */
public final class QueryPlans {
    static final int PAGE = 0;
    static final int SELECT = 1;

    private static final int FORMAT = 1;

    // Each condition begins with one of these tags.
    private static final int AND = 0;
    private static final int OR = 1;
    private static final int NOT = 2;
    private static final int EXISTS = 3;
    private static final int IN = 4;
    private static final int BETWEEN = 5;
    private static final int LIKE = 6;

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
        Class<?> sortedType = Scalars.classOf(order.field().type());
        PageCursor after = cursor == null ? null : PageCursor.decode(cursor, order.id(), sortedType);
        return new PagePlan(schema, ConditionBinder.parse(schema, query), order, query.limit(), after);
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
        var schema = new Schema(in.each(() -> new Field(in.text(), Field.Type.valueOf(in.text()), in.flag())));
        return switch (kind) {
            case PAGE -> PagePlan.read(schema, read(in, schema), in);
            case SELECT -> SelectPlan.read(schema, read(in, schema), in);
            default -> throw new IllegalArgumentException("the plan is damaged");
        };
    }

    static ValueWriter begin(int kind, QueryPlan<?> plan) {
        var out = new ValueWriter().count(FORMAT).count(kind);
        List<Field> fields = plan.schema().fields();
        out.each(
                fields,
                field -> out.value(field.name()).value(field.type().name()).value(field.hasIndex()));
        write(out, plan.where());
        return out;
    }

    private static void write(ValueWriter out, Condition condition) {
        if (condition instanceof Condition.And and) {
            out.count(AND).each(and.parts(), part -> write(out, part));
        } else if (condition instanceof Condition.Or or) {
            out.count(OR).each(or.parts(), part -> write(out, part));
        } else if (condition instanceof Condition.Not not) {
            write(out.count(NOT), not.part());
        } else if (condition instanceof Condition.Exists exists) {
            out.count(EXISTS).value(exists.field().name());
        } else if (condition instanceof Condition.In in) {
            out.count(IN).value(in.field().name()).value(in.values());
        } else if (condition instanceof Condition.Between range) {
            out.count(BETWEEN).value(range.field().name());
            writeBound(out, range.lower());
            writeBound(out, range.upper());
        } else if (condition instanceof Condition.Like like) {
            out.count(LIKE).value(like.field().name()).value(like.pattern());
        }
    }

    private static Condition read(ValueReader in, Schema schema) {
        return switch ((int) in.count()) {
            case AND -> new Condition.And(in.each(() -> read(in, schema)));
            case OR -> new Condition.Or(in.each(() -> read(in, schema)));
            case NOT -> new Condition.Not(read(in, schema));
            case EXISTS -> new Condition.Exists(schema.field(in.text()));
            case IN -> new Condition.In(schema.field(in.text()), in.values());
            case BETWEEN -> new Condition.Between(schema.field(in.text()), readBound(in), readBound(in));
            case LIKE -> new Condition.Like(schema.field(in.text()), in.text());
            default -> throw new IllegalArgumentException("the plan is damaged");
        };
    }

    private static void writeBound(ValueWriter out, Condition.@Nullable Bound bound) {
        if (bound == null) {
            out.value(null);
        } else {
            out.value(bound.value()).value(bound.inclusive());
        }
    }

    private static Condition.@Nullable Bound readBound(ValueReader in) {
        Object value = in.value();
        return value == null ? null : new Condition.Bound(value, in.flag());
    }
}
