package dev.millrace.postgres;

import static dev.millrace.postgres.Entries.entry;
import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.document.DocumentStore;
import dev.millrace.failure.Code;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Format 1 has the same tables as format 2, so only its number is put back here. */
class DocumentFormatsTest {
    private static final String FORMAT = "SELECT format FROM $schema.formats";
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @RegisterExtension
    final LogServer server = new LogServer();

    @BeforeEach
    void storeAsFormatOne() {
        try (DocumentStore store = open()) {
            store.collection("Things").put(List.of(entry("a")));
        }
        server.run("UPDATE $schema.formats SET format = 1");
    }

    @Test
    void aMigrationThatIsKilledIsMadeByTheNextStart() throws SQLException {
        try (Connection blocker = server.connect()) {
            blocker.createStatement().execute("BEGIN; LOCK " + server.schema + ".formats IN SHARE MODE");
            CompletableFuture<DocumentStore> killed = CompletableFuture.supplyAsync(this::open);
            await().atMost(PATIENCE).until(() -> server.run("""
                    SELECT count(pg_terminate_backend(pid)) FROM pg_locks
                    WHERE relation = '$schema.formats'::regclass AND NOT granted""") > 0);
            assertThat(killed).failsWithin(PATIENCE);
        }
        assertThat(server.run(FORMAT)).isOne();

        try (DocumentStore store = open()) {
            assertThat(store.collection("things").get("a")).isPresent();
        }
        assertThat(server.run(FORMAT)).isEqualTo(2);
        assertThat(server.run("SELECT count(*) FROM $schema.\"collection_Things\""))
                .isOne();
    }

    @Test
    void aNewerFormatIsRefused() {
        server.run("UPDATE $schema.formats SET format = 3");

        assertFails(Code.NEWER_FORMAT, this::open);
    }

    @Test
    void twoSpellingsOfACollectionAreRefusedUntilOneIsGone() {
        server.run("CREATE TABLE $schema.collection_things (LIKE $schema.\"collection_Things\")");

        try (DocumentStore store = open()) {
            assertFails(Code.INVALID_CONFIGURATION, () -> store.collection("things"))
                    .contains("collection_Things and collection_things", "drop or rename");
            server.run("DROP TABLE $schema.collection_things");
            assertThat(store.collection("things").get("a")).isPresent();
        }
    }

    private DocumentStore open() {
        return new PostgresDocumentsBackend().at(server.address()).open(server.deployment);
    }
}
