package dev.millrace.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Field;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import dev.millrace.query.Rows;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.Tally;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Documents to query, spread over three tallies that exchange their plans and results as members do. */
public final class Sample {
    private final Schema schema;
    private final List<QueryRow> rows = new ArrayList<>();

    Sample(Field... fields) {
        this.schema = new Schema(List.of(fields));
    }

    /** Adds a document. Single quotes stand for double ones. */
    Sample with(String key, String document) {
        return with(key, Json.parse(document.replace('\'', '"')));
    }

    Sample with(String key, Json document) {
        rows.add(QueryRow.of(schema, key, document));
        return this;
    }

    Schema schema() {
        return schema;
    }

    Documents<Json> page(Query query) {
        return run(QueryPlans.page(schema, query));
    }

    /** Returns the keys of the documents that match, joined by spaces. */
    String where(String condition, Object... parameters) {
        return keys(Query.where(condition, parameters));
    }

    String keys(Query query) {
        return page(query).documents().stream().map(Keyed::key).collect(Collectors.joining(" "));
    }

    Rows sql(String sql, Object... parameters) {
        return run(Statement.parse(sql, Arrays.asList(parameters)).plan(schema));
    }

    /** Returns these documents as a source of a join, which tells of each page that it gives. */
    JoinSource asSource(Consumer<Documents<Json>> observer) {
        return new JoinSource() {
            @Override
            public Schema schema() {
                return schema;
            }

            @Override
            public Documents<Json> page(QueryPlan<Documents<Json>> plan) {
                Documents<Json> page = run(plan);
                observer.accept(page);
                return page;
            }

            @Override
            public String explain(QueryPlan<?> plan) {
                return "scan";
            }
        };
    }

    public static void assertRefused(Runnable query, String... mentions) {
        assertThatThrownBy(query::run)
                .hasMessageContainingAll(mentions)
                .isInstanceOfSatisfying(
                        MillraceException.class, e -> assertThat(e.code()).isEqualTo(Code.INVALID_QUERY));
    }

    public static Random seeded() {
        long seed = Long.getLong("millrace.seed", System.nanoTime());
        System.out.println("-Dmillrace.seed=" + seed);
        return new Random(seed);
    }

    <R> R run(QueryPlan<R> plan) {
        Tally<R> gathered = plan.tally();
        for (int member = 0; member < 3; member++) {
            Tally<?> tally = QueryPlans.decode(plan.encode()).tally();
            for (int i = member; i < rows.size(); i += 3) {
                tally.add(rows.get(i));
            }
            gathered.merge(tally.encode());
        }
        return gathered.result();
    }
}
