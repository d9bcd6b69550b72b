package dev.millrace.acceptance.query;

import static dev.millrace.acceptance.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.Millrace;
import dev.millrace.cluster.Cluster;
import dev.millrace.elasticsearch.Elasticsearch;
import dev.millrace.json.Json;
import dev.millrace.query.Cache;
import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.query.Rows;
import dev.millrace.spi.search.SearchStore;
import dev.millrace.testkit.MillraceExtension;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Ports;
import dev.millrace.testsupport.Project;
import dev.millrace.testsupport.Servers;
import dev.millrace.view.View;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every way to answer a query gives what one member gives without indexes, and that is what PostgreSQL gives. */
class RandomQueriesTest {
    private static final int QUERIES = Project.size(300, 10_000);
    private static final View<Json> PLAIN = Things.view("plain", false);
    private static final View<Json> INDEXED = Things.view("with-indexes", true);

    private static final View<Json> STORED = Things.view("stored", false).cache(Cache.NONE);
    private static final View<Json> STORED_WITH_INDEX =
            Things.view("stored-with-index", true).cache(Cache.NONE);

    @RegisterExtension
    static final MillraceExtension ONE = MillraceExtension.of(Millrace.builder()
            .view(PLAIN)
            .view(INDEXED.searchable())
            .view(STORED)
            .view(STORED_WITH_INDEX));

    private static Things things;

    @BeforeAll
    static void fill(Millrace one) {
        things = new Things(200);
        things.appendTo(one);
    }

    @Test
    void indexesNeverChangeAnAnswer(Millrace one) {
        int usedAnIndex = 0;
        for (RandomSql sql : randomSql(Things.FIELDS, QUERIES)) {
            assertSameAnswers(one, one, INDEXED, sql);
            Rows plan = Answers.sql(one, "EXPLAIN " + sql.statement(INDEXED.name()), sql.parameters());
            usedAnIndex += plan.rows().toString().contains("index lookup") ? 1 : 0;
        }
        assertThat(usedAnIndex).isGreaterThan(QUERIES / 20);
    }

    @Test
    void aScanOfTheStoreAnswersAsTheGridDoes(Millrace one) {
        for (RandomSql sql : randomSql(Things.FIELDS, QUERIES)) {
            assertSameAnswers(one, one, STORED, sql);
        }
    }

    @Test
    void theEmbeddedIndexAnswersAsTheGridDoes(Millrace one) {
        assertIndexAnswersAlike(one, QUERIES);
    }

    @Test
    void scalarFieldsAreAnsweredAsPostgresAnswers(Millrace one) throws SQLException {
        try (var postgres = new PostgresTable(things)) {
            for (RandomSql sql : randomSql(Things.SCALARS, 2 * QUERIES)) {
                Rows ours = Answers.sql(one, sql.statement(PLAIN.name()), sql.parameters());
                List<List<Object>> theirs = postgres.run(sql.totallyOrdered("things"), sql.parameters());
                assertThat(PostgresTable.comparable(ours.columns(), ours.rows()))
                        .as("%s", sql)
                        .isEqualTo(PostgresTable.comparable(ours.columns(), theirs));
            }
        }
    }

    @Test
    void threeMembersAnswerAsOneDoes(Millrace one) {
        String postgres = Servers.POSTGRES.address();
        Millrace.Builder builder = Millrace.builder()
                .name(Deployments.freshName())
                .log(postgres)
                .documents(postgres)
                .view(INDEXED);
        int port = Ports.free();
        Cluster.Builder cluster = Cluster.builder().seeds("127.0.0.1:" + port);
        try (Millrace first = builder.cluster(cluster.port(port)).start();
                Millrace second = builder.cluster(cluster.port(Ports.free())).start();
                Millrace third = builder.cluster(cluster.port(Ports.free())).start()) {
            things.appendTo(first);
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> first.cluster().assignment().owners().values().stream()
                                    .filter(share -> share.size() > 64)
                                    .count()
                            == 3);
            for (RandomSql sql : randomSql(Things.FIELDS, QUERIES / 2)) {
                assertSameAnswers(one, things.oneOf(List.of(first, second, third)), INDEXED, sql);
            }
        }
    }

    @Test
    void theEmbeddedIndexFiltersAndOrdersAsTheGridDoes(Millrace one) {
        assertSearchAgrees(one, QUERIES);
    }

    @ParameterizedTest
    @EnumSource(names = {"ELASTICSEARCH", "OPENSEARCH"})
    void aSearchServerFiltersAndOrdersAsTheGridDoes(Servers server, @TempDir Path data) {
        String name = Deployments.freshName();
        Elasticsearch search = Elasticsearch.at(server.address());
        try (Millrace millrace = Millrace.builder()
                .name(name)
                .data(data)
                .search(search)
                .view(PLAIN)
                .view(INDEXED.searchable())
                .view(STORED_WITH_INDEX)
                .start()) {
            things.appendTo(millrace);
            assertSearchAgrees(millrace, QUERIES / 3);
            assertIndexAnswersAlike(millrace, QUERIES / 6);
        } finally {
            try (SearchStore store = search.open(Deployments.named(name, "main", data))) {
                store.identities().keySet().forEach(store::drop);
            }
        }
    }

    private static void assertIndexAnswersAlike(Millrace millrace, int queries) {
        String explain = "EXPLAIN SELECT name FROM \"" + STORED_WITH_INDEX.name() + "\" WHERE name = 'a'";
        eventually(() -> assertThat(
                        Answers.sql(millrace, explain, List.of()).rows().toString())
                .contains("search index lookup"));
        for (RandomSql sql : randomSql(Things.FIELDS, queries)) {
            assertSameAnswers(millrace, millrace, STORED_WITH_INDEX, sql);
        }
    }

    private static void assertSameAnswers(Millrace plain, Millrace other, View<Json> view, RandomSql sql) {
        assertThat(Answers.sql(other, sql.statement(view.name()), sql.parameters()))
                .as("%s", sql)
                .isEqualTo(Answers.sql(plain, sql.statement(PLAIN.name()), sql.parameters()));
        Query query = sql.query();
        assertThat(Answers.queried(other, view.name(), query))
                .as("%s", query)
                .isEqualTo(Answers.queried(plain, PLAIN.name(), query));
    }

    private static void assertSearchAgrees(Millrace millrace, int queries) {
        for (RandomSql sql : randomSql(Things.FIELDS, queries)) {
            Query query = sql.query();
            assertThat(Answers.searched(millrace, INDEXED.name(), query))
                    .as("%s", query)
                    .isEqualTo(Answers.queried(millrace, INDEXED.name(), query));
        }
    }

    private static List<RandomSql> randomSql(List<Field> fields, int count) {
        return Stream.generate(() -> new RandomSql(things, fields)).limit(count).toList();
    }
}
