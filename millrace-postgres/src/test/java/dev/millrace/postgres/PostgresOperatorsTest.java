package dev.millrace.postgres;

import static dev.millrace.testsupport.Failures.assertFails;
import static dev.millrace.testsupport.Failures.assertOutage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.backend.Deployment;
import dev.millrace.document.Catalog;
import dev.millrace.document.ChangeFeed;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.DocumentStore;
import dev.millrace.document.NewEntry;
import dev.millrace.failure.Code;
import dev.millrace.failure.Service;
import dev.millrace.json.Json;
import dev.millrace.spi.log.LogStore;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.FaultProxy;
import dev.millrace.testsupport.PostgresServer;
import dev.millrace.testsupport.Servers;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What operators and outages do to the document store. */
class PostgresOperatorsTest {
    private final String address = Servers.POSTGRES.address();
    private final DataSource source = new PostgresAddress("documents", address).source();
    private final Deployment deployment = Deployments.fresh(Path.of("unused"));

    @Test
    void changesMadeByHandAlterTheTagAndReachTheFeed() throws SQLException {
        try (DocumentStore store = Postgres.documents(source).open(deployment)) {
            CollectionStore things = store.collection("things");
            String tag = things.put(
                            List.of(new NewEntry("a b", Json.EMPTY_OBJECT, Instant.EPOCH, null, UUID.randomUUID())))
                    .get(0);
            try (ChangeFeed feed = things.changes(null, () -> {})) {
                feed.poll();

                execute("UPDATE %s SET expires_at = 1");
                assertThat(news(feed).keys()).containsExactly("a b");
                assertThat(things.deleteIf("a b", tag)).isFalse();

                execute("TRUNCATE %s");
                assertThat(news(feed).historyLost()).isTrue();

                execute("DROP TABLE %s");
                assertThat(things.get("a b")).isEmpty();
                assertThat(news(feed).historyLost()).isTrue();
            }
        }
    }

    @Test
    void whileADumpIsRestoredNothingIsBelievedOrCreatedAndAfterwardsHistoryIsLost() {
        try (var server = PostgresServer.create();
                DocumentStore store =
                        new PostgresDocumentsBackend().at(server.address()).open(deployment);
                LogStore log = new PostgresLogBackend().at(server.address()).open(deployment)) {
            CollectionStore things = store.collection("things");
            things.put(List.of(new NewEntry("a", Json.EMPTY_OBJECT, Instant.EPOCH, null, UUID.randomUUID())));
            store.catalog().compareAndSet("a", Catalog.ABSENT, Json.NULL);
            List<String> sections = Stream.of("pre-data", "data", "post-data")
                    .map(section -> server.dump("--section=" + section))
                    .toList();
            try (ChangeFeed feed = things.changes(null, () -> {})) {
                feed.poll();
                server.sql("DROP SCHEMA millrace_" + deployment.name() + " CASCADE");

                for (String section : sections.subList(0, 2)) {
                    server.load(section);
                    assertFails(Code.UNAVAILABLE, () -> store.catalog().list(""))
                            .contains("restore");
                    assertFails(Code.UNAVAILABLE, () -> store.catalog().compareAndSet("a", Catalog.ABSENT, Json.NULL));
                    assertFails(Code.UNAVAILABLE, () -> store.table("new"));
                    assertFails(Code.UNAVAILABLE, () -> things.get("a"));
                    assertFails(Code.LOG_MISMATCH, log::skipPositions);
                }
                server.load(sections.get(2));

                assertThat(news(feed).historyLost()).isTrue();
                assertThat(things.get("a")).isPresent();
                assertThat(store.catalog().list("")).containsOnlyKeys("a");
                log.skipPositions();
            }
        }
    }

    @Test
    void anOutageFailsCallsAndTheFeed() {
        try (FaultProxy proxy = FaultProxy.before(address);
                DocumentStore store = new PostgresDocumentsBackend()
                        .at(proxy.reroute(address))
                        .open(deployment);
                ChangeFeed feed = store.collection("things").changes(null, () -> {})) {
            feed.poll();

            proxy.set(FaultProxy.Mode.CUT);
            assertOutage(
                            Code.UNAVAILABLE,
                            Service.DOCUMENTS,
                            () -> store.catalog().get("a"))
                    .startsWith("documents: PostgreSQL at")
                    .hasLineCount(1);

            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertOutage(Code.UNAVAILABLE, Service.DOCUMENTS, feed::poll));

            proxy.set(FaultProxy.Mode.PASS);
            await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptions()
                    .until(() -> feed.poll().historyLost());
            await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptions()
                    .until(() -> store.catalog().get("a").isEmpty());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"catalog", "collection_things"})
    void aWriteIsSyncedThoughTheServersDefaultIsNotTo(String table) throws SQLException {
        try (DocumentStore store = Postgres.documents(source).open(deployment);
                Connection connection = source.getConnection();
                Statement plain = connection.createStatement()) {
            store.collection("things");
            connection.setAutoCommit(false);

            plain.execute("SET synchronous_commit = off; DELETE FROM millrace_" + deployment.name() + "." + table);

            try (ResultSet setting = plain.executeQuery("SHOW synchronous_commit")) {
                assertThat(setting.next() ? setting.getString(1) : "").isEqualTo("on");
            }
        }
    }

    private void execute(String statement) throws SQLException {
        try (Connection connection = source.getConnection();
                Statement plain = connection.createStatement()) {
            plain.execute(statement.formatted("millrace_" + deployment.name() + ".collection_things"));
        }
    }

    private static ChangeFeed.Changes news(ChangeFeed feed) {
        return await().atMost(Duration.ofMinutes(1))
                .until(
                        feed::poll,
                        changes -> changes.historyLost() || !changes.keys().isEmpty());
    }
}
