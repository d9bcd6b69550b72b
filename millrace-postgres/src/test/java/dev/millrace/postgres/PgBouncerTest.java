package dev.millrace.postgres;

import static dev.millrace.postgres.Entries.entry;
import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.document.ChangeFeed;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.DocumentStore;
import dev.millrace.failure.Code;
import dev.millrace.internal.log.EventLog;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogStore;
import dev.millrace.testsupport.PgBouncer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PgBouncerTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final NewEvent EVENT = NewEvent.of("T", 1);

    @RegisterExtension
    final LogServer server = new LogServer();

    @Test
    void theLogWorksInTransactionModeAndLeavesTheSessionsAsTheyWere() throws SQLException {
        try (var pooler = new PgBouncer(server.address(), "transaction");
                EventLog writer = server.log(server.store(pooler.address()));
                EventLog rival = server.log(server.store(pooler.address()));
                LogStore reader = server.store(pooler.address())) {
            var woken = new AtomicReference<Position>();
            reader.onAppend(() -> woken.set(reader.head()));

            for (int n = 0; n < 20; n++) {
                for (EventLog log : List.of(writer, rival)) {
                    log.append("s", Expected.any(), EVENT.withId("e" + n));
                    assertThat(log.head()).isEqualTo(reader.head());
                }
            }

            await().atMost(PATIENCE).until(() -> writer.head().equals(woken.get()));
            try (Connection other = new PostgresAddress("log", pooler.address())
                            .source()
                            .getConnection();
                    ResultSet row = other.createStatement().executeQuery("SHOW statement_timeout")) {
                assertThat(row.next() ? row.getString(1) : "").isEqualTo("0");
            }
        }
    }

    @Test
    void aFeedThatGoesDeafWithItsConnectionOpenFails() {
        try (var pooler = new PgBouncer(server.address(), "session");
                DocumentStore store =
                        new PostgresDocumentsBackend().at(pooler.address()).open(server.deployment);
                ChangeFeed feed = store.collection("things").changes(null, () -> {})) {
            CollectionStore things = store.collection("things");
            things.put(List.of(entry("a")));
            await().atMost(PATIENCE).until(() -> feed.poll().keys().contains("a"));

            pooler.setMode("transaction");

            await().atMost(PATIENCE)
                    .untilAsserted(() ->
                            assertFails(Code.UNAVAILABLE, feed::poll).contains("transaction mode", "session mode"));
        }
    }
}
