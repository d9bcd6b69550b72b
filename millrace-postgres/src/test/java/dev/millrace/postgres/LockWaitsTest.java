package dev.millrace.postgres;

import static dev.millrace.postgres.Entries.entry;
import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.backend.Deployment;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.DocumentStore;
import dev.millrace.failure.Code;
import dev.millrace.spi.log.LogStore;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.PostgresServer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A statement that waits for a lock ends on the server too, and leaves no connection behind. */
class LockWaitsTest {
    private static final String WAITING = "SELECT count(*) FROM pg_locks WHERE NOT granted";

    private final Deployment deployment = Deployments.fresh(Path.of("unused"));
    private final String schema = "millrace_" + deployment.name();

    @AutoClose
    private final PostgresServer server = PostgresServer.create();

    @Test
    void aGenerationIsDroppedAfterADumpAndLeavesNothingWaitingDuringIt() throws IOException {
        try (DocumentStore store =
                new PostgresDocumentsBackend().at(server.address()).open(deployment)) {
            store.table("old");
            server.sql("CREATE TABLE ballast AS SELECT generate_series(1, 200000)");
            Process dump = server.startDump();
            try {
                server.awaitTrue("EXISTS (SELECT FROM pg_stat_activity WHERE query LIKE 'COPY public.ballast%')");

                assertFails(Code.UNAVAILABLE, () -> store.drop("old")).contains("holds a lock");

                assertThat(server.sql(WAITING)).isEqualTo("0");
                dump.getInputStream().transferTo(OutputStream.nullOutputStream());
                assertThat(dump.onExit().join().exitValue()).isZero();
            } finally {
                dump.destroy();
            }
            store.drop("old");
            assertThat(store.tables()).isEmpty();
        }
    }

    @Test
    void commitsDoNotPileUpBehindOneThatWaitsForASynchronousStandby() {
        try (DocumentStore store = new PostgresDocumentsBackend()
                .at(server.address() + "?socketTimeout=3")
                .open(deployment)) {
            CollectionStore things = store.collection("things");
            server.set("synchronous_standby_names", "absent");
            // It is the checkpointer that makes commits wait, once it has read the setting.
            server.sql("CHECKPOINT");

            assertFails(Code.UNAVAILABLE, () -> things.put(List.of(entry("holds the lock of NOTIFY"))));
            assertFails(Code.UNAVAILABLE, () -> things.put(List.of(entry("waits for it"))));

            server.awaitTrue("(" + WAITING + ") = 0");
        }
    }

    @Test
    void everyKindOfStatementIsEndedByTheServer() throws SQLException {
        String impatient = server.address() + "?socketTimeout=5";
        try (DocumentStore store = new PostgresDocumentsBackend().at(impatient).open(deployment);
                LogStore log = new PostgresLogBackend().at(impatient).open(deployment);
                Connection operator =
                        new PostgresAddress("log", server.address()).source().getConnection()) {
            CollectionStore things = store.collection("things");
            // By now the driver has prepared the statement on the server.
            for (int read = 0; read < 10; read++) {
                log.head();
            }
            operator.createStatement().execute("""
                    BEGIN; LOCK %1$s.log_events, %1$s.catalog, %1$s.collection_things;
                    SELECT pg_advisory_xact_lock(hashtextextended('"%1$s"', 0)), pg_advisory_xact_lock(hashtextextended('%1$s', 0))
                    """.formatted(schema));

            Stream.<Runnable>of(
                            log::head,
                            () -> store.catalog().get("a"),
                            () -> store.catalog().delete("a"),
                            () -> things.put(List.of(entry("a"))),
                            () -> store.table("new"),
                            () -> new PostgresDocumentsBackend().at(impatient).open(deployment))
                    .map(call -> CompletableFuture.runAsync(
                            () -> assertFails(Code.UNAVAILABLE, call), work -> new Thread(work).start()))
                    .toList()
                    .forEach(CompletableFuture::join);

            server.awaitTrue("(" + WAITING + ") = 0");
        }
    }
}
