package dev.millrace.internal.plan;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.sql.ConditionBinder;
import dev.millrace.internal.sql.SelectSyntax;
import dev.millrace.internal.sql.SqlParser;
import dev.millrace.query.Query;
import dev.millrace.query.Rows;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Schema;
import dev.millrace.view.SearchOptions;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One SQL {@code SELECT} with its parameters. It is immutable and safe for any number of threads.
 *
 * @param now the value of {@code now()}
 */
public record Statement(SelectSyntax select, Query text, Instant now) {
    private static final int JOIN_ATTEMPTS = 5;

    /**
     * Reads a statement. Its fields are checked later, by {@link #plan}.
     *
     * @param parameters the values of its {@code ?} marks, in order
     * @throws MillraceException {@code invalid_query}, naming what is wrong or not supported
     */
    public static Statement parse(String sql, List<@Nullable Object> parameters) {
        return new Statement(SqlParser.select(sql, parameters), Query.where(sql, parameters.toArray()), Instant.now());
    }

    /** Returns the name of the view or collection after {@code FROM}. */
    public String source() {
        return select.sources().get(0).name();
    }

    /** Returns the names of all the views and collections that it reads. */
    public List<String> sources() {
        return select.sources().stream().map(SelectSyntax.Source::name).toList();
    }

    /** Returns whether it needs {@link #join} rather than a {@link #plan}. */
    public boolean isJoin() {
        return select.sources().size() > 1;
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
        return plan(schema, SearchOptions.DEFAULT);
    }

    /** Plans it over a view, whose search settings say what {@code match} means. */
    public QueryPlan<Rows> plan(Schema schema, SearchOptions search) {
        return new Planning(this, List.of(schema), search).select();
    }

    /**
     * Describes how the statement would run, one step to a row.
     *
     * @param access the first step, which says where the rows come from
     */
    public Rows explain(Schema schema, String access) {
        var planning = new Planning(this, List.of(schema), SearchOptions.DEFAULT);
        return Explanation.of(List.of(access), planning.select(), planning.planner::label);
    }

    /** Runs or explains a statement with joins. */
    public Rows join(Function<String, JoinSource> open) {
        for (int attempt = 0; attempt < JOIN_ATTEMPTS; attempt++) {
            List<JoinSource> opened = sources().stream().map(open).toList();
            var planning = new Planning(
                    this,
                    opened.stream().map(JoinSource::schema).toList(),
                    opened.get(0).search());
            JoinPlan plan = planning.join();
            try {
                return isExplain()
                        ? Explanation.of(
                                Explanation.joinSteps(plan, opened.get(0), sources()),
                                plan.rows(),
                                planning.planner::label)
                        : JoinRun.run(plan, opened);
            } catch (JoinSource.SwitchedException switched) {
                // No answer mixes the documents of two generations.
            }
        }
        throw Code.NOT_CAUGHT_UP.failure("a view of the join kept switching to other generations; try again");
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

    /** One planning of a statement, over the schemas of its sources. */
    static final class Planning {
        private final SelectSyntax syntax;
        private final Sources sources;
        private final SelectPlanner planner;
        private final QueryPlans.PlanSource source;

        Planning(Statement statement, List<Schema> schemas, SearchOptions search) {
            syntax = statement.select;
            sources = new Sources(syntax.sources(), schemas, search, statement.now);
            planner = new SelectPlanner(syntax, sources);
            source = new QueryPlans.PlanSource(
                    QueryPlans.Kind.STATEMENT, schemas, QueryPlans.Wording.of(search), statement.text, statement.now);
        }

        SelectPlan select() {
            return planner.plan(
                    source,
                    ConditionBinder.bind(Stream.ofNullable(syntax.where()).toList(), sources));
        }

        JoinPlan join() {
            return JoinPlan.of(syntax, sources, planner, source);
        }
    }
}
