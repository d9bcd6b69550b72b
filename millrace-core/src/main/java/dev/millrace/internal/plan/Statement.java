package dev.millrace.internal.plan;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.sql.Masker;
import dev.millrace.internal.sql.Shape;
import dev.millrace.query.Rows;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryErrors;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.PlainSelect;
import org.jspecify.annotations.Nullable;

/** One SQL {@code SELECT} with its parameters. It is immutable and safe for any number of threads. */
public final class Statement {
    private final Shape shape;
    private final PlainSelect select;
    private final Table table;

    private Statement(Shape shape, PlainSelect select, Table table) {
        this.shape = shape;
        this.select = select;
        this.table = table;
    }

    /**
     * Reads a statement. Its fields are checked later, by {@link #plan}.
     *
     * @param parameters the values of its {@code ?} marks, in order
     * @throws MillraceException {@code invalid_query}, naming what is wrong or not supported
     */
    public static Statement parse(String sql, List<@Nullable Object> parameters) {
        Shape shape = Masker.statement(sql, parameters);
        if (shape.tree() instanceof PlainSelect select && select.getFromItem() instanceof Table table) {
            return new Statement(shape, select, table);
        }
        throw QueryErrors.invalid("the statement names no view or collection; add FROM and one name");
    }

    /** Returns the name of the view or collection that it reads. */
    public String source() {
        return shape.name(table.getName());
    }

    /** Returns whether the caller wants {@link #explain} rather than the rows. */
    public boolean isExplain() {
        return shape.explain();
    }

    /**
     * Plans the statement over its source's fields. The plan's result throws {@code invalid_query} rather than cut off
     * what is over 100,000 rows.
     *
     * @throws MillraceException {@code invalid_query} if a field is not declared or is wrongly used
     */
    public QueryPlan<Rows> plan(Schema schema) {
        return read(schema);
    }

    /**
     * Describes how the statement would run, one step to a row.
     *
     * @param indexesUsed the fields whose indexes the grid would use for the plan's filter
     */
    public Rows explain(Schema schema, List<String> indexesUsed) {
        SelectPlan plan = read(schema);
        var steps = new ArrayList<String>();
        steps.add(
                indexesUsed.isEmpty()
                        ? "full scan of " + source()
                        : "index lookup in " + source() + " on " + String.join(", ", indexesUsed));
        if (!plan.where().equals(Condition.ALWAYS)) {
            steps.add("filter by WHERE");
        }
        if (plan.isGrouped()) {
            steps.add(
                    plan.groups().isEmpty() ? "aggregate all" : "group by " + labels(plan.groups(), SelectTerm::label));
        }
        if (!plan.totalOrder().isEmpty()) {
            steps.add("order by "
                    + labels(plan.totalOrder(), sort -> sort.term().label() + (sort.descending() ? " desc" : "")));
        }
        if (plan.limit() < SelectPlan.NO_LIMIT) {
            steps.add("limit " + plan.limit());
        }
        return new Rows(List.of("plan"), steps.stream().map(List::<Object>of).toList(), 0);
    }

    private SelectPlan read(Schema schema) {
        String name = table.getAlias() == null
                ? source()
                : shape.name(table.getAlias().getName());
        return new SelectPlanner(shape, schema, name).read(select);
    }

    private static <T> String labels(List<T> items, Function<T, String> label) {
        return items.stream().map(label).collect(Collectors.joining(", "));
    }
}
