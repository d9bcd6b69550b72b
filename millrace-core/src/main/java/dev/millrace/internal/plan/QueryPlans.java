package dev.millrace.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.MillraceException;
import dev.millrace.index.Language;
import dev.millrace.index.MatchMode;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.sql.ConditionBinder;
import dev.millrace.internal.sql.NameScope;
import dev.millrace.internal.sql.SqlParser;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Query;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.query.ValueReader;
import dev.millrace.spi.query.ValueWriter;
import dev.millrace.view.SearchOptions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes plans for pages, and reads the plans that other members send. */
public final class QueryPlans {
    private static final byte FORMAT = 2;
    private static final Pattern MATCH = Pattern.compile("match", Pattern.CASE_INSENSITIVE);

    enum Kind {
        PAGE,
        /** The query's condition is a whole {@code SELECT}. */
        STATEMENT,
        /** Likewise, and the plan is for a page of the first source of its join. */
        JOIN_PAGE_BY_KEY,
        JOIN_PAGE_IN_ORDER
    }

    /**
     * What a plan is made from. It travels in the plan's place, and each member plans it again.
     * @param wording that of the first schema
     * @param now the value of {@code now()}
     */
    record PlanSource(Kind kind, List<Schema> schemas, Wording wording, Query query, Instant now) {
        PlanSource {
            // Synonyms can be many, so they travel only where they may be needed.
            String sql = query.condition();
            wording = sql != null && MATCH.matcher(sql).find() ? wording : Wording.of(SearchOptions.DEFAULT);
        }

        PlanSource forPage(boolean inOrder, int limit, @Nullable String cursor) {
            return new PlanSource(
                    inOrder ? Kind.JOIN_PAGE_IN_ORDER : Kind.JOIN_PAGE_BY_KEY,
                    schemas,
                    wording,
                    query.limit(limit).cursor(cursor),
                    now);
        }

        byte[] encode() {
            return new ValueWriter().count(FORMAT).bytes(Json.of(this).bytes()).toBytes();
        }
    }

    /** The search settings on which {@code match} depends. */
    record Wording(@Nullable Language language, List<List<String>> synonyms) {
        static Wording of(SearchOptions search) {
            return new Wording(search.language(), search.synonyms());
        }

        SearchOptions options() {
            return new SearchOptions(
                    null, Json.EMPTY_OBJECT, Json.EMPTY_OBJECT, language, MatchMode.ALL, Map.of(), synonyms);
        }
    }

    private QueryPlans() {}

    /**
     * Plans one page of a query. The page is cut short once it holds 16 MiB, and has a cursor exactly if more follows.
     *
     * @throws MillraceException {@code invalid_query} if the condition, order or cursor cannot be used
     */
    public static QueryPlan<Documents<Json>> page(Schema schema, Query query) {
        return page(schema, SearchOptions.DEFAULT, query);
    }

    /** Plans a page of a view, whose search settings say what {@code match} means. */
    public static QueryPlan<Documents<Json>> page(Schema schema, SearchOptions search, Query query) {
        return page(new PlanSource(Kind.PAGE, List.of(schema), Wording.of(search), query, Instant.now()));
    }

    private static PagePlan page(PlanSource source) {
        Schema schema = source.schemas.get(0);
        String ordering = source.query.order();
        SortOrder order = ordering == null || ordering.isBlank() ? SortOrder.BY_KEY : SortOrder.parse(schema, ordering);
        return PagePlan.of(
                source,
                schema,
                ConditionBinder.parse(NameScope.of(schema, source.wording.options(), source.now), source.query),
                order);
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
        if (source.kind == Kind.PAGE) {
            return page(source);
        }
        Query query = source.query;
        var statement = new Statement(
                SqlParser.select(requireNonNull(query.condition()), query.parameters()), query, source.now);
        var planning = new Statement.Planning(statement, source.schemas, source.wording.options());
        return source.kind == Kind.STATEMENT
                ? planning.select()
                : planning.join().firstPage(source.kind == Kind.JOIN_PAGE_IN_ORDER, query.limit(), query.cursor());
    }
}
