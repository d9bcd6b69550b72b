package dev.millrace.internal.plan;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.sql.SelectSyntax;
import dev.millrace.internal.sql.SqlParser;
import dev.millrace.query.Query;
import dev.millrace.query.Rows;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One SQL {@code SELECT} with its parameters. It is immutable and safe for any number of threads. */
public record Statement(SelectSyntax select, Query text) {
    /**
     * Reads a statement. Its fields are checked later, by {@link #plan}.
     *
     * @param parameters the values of its {@code ?} marks, in order
     * @throws MillraceException {@code invalid_query}, naming what is wrong or not supported
     */
    public static Statement parse(String sql, List<@Nullable Object> parameters) {
        return new Statement(SqlParser.select(sql, parameters), Query.where(sql, parameters.toArray()));
    }

    /** Returns the name of the view or collection that it reads. */
    public String source() {
        return select.source();
    }

    /** Returns whether the caller wants {@link #explain} rather than the rows. */
    public boolean isExplain() {
        return select.explain();
    }

    /**
     * Plans the statement over its source's fields. A result of over 100,000 rows is never truncated: it throws
     * {@code invalid_query}.
     *
     * @throws MillraceException {@code invalid_query} if a field is not declared or is wrongly used
     */
    public QueryPlan<Rows> plan(Schema schema) {
        return selectPlan(schema);
    }

    /**
     * Describes how the statement would run, one step to a row.
     *
     * @param access the first step, which says where the rows come from
     */
    public Rows explain(Schema schema, String access) {
        SelectPlan plan = selectPlan(schema);
        var steps = new ArrayList<String>();
        steps.add(access);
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

    /** Describes the first step in the grid, given the fields whose indexes it would use. */
    public static String accessInGrid(String source, List<String> indexesUsed) {
        return indexesUsed.isEmpty()
                ? "full scan of " + source
                : "index lookup in " + source + " on " + String.join(", ", indexesUsed);
    }

    public static String accessByScan(String source) {
        return "scan of " + source + " in the document store";
    }

    private SelectPlan selectPlan(Schema schema) {
        return new SelectPlanner(select, schema).plan(new QueryPlans.PlanSource(schema.fields(), text, true));
    }

    private static <T> String labels(List<T> items, Function<T, String> label) {
        return items.stream().map(label).collect(Collectors.joining(", "));
    }
}
