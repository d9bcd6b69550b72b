package dev.millrace.postgres;

import static dev.millrace.postgres.Entries.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.document.CollectionStore;
import dev.millrace.document.DocumentStore;
import dev.millrace.document.NewEntry;
import dev.millrace.document.StoredEntry;
import dev.millrace.testsupport.FaultProxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class GroupCommitTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @RegisterExtension
    final LogServer server = new LogServer();

    private final FaultProxy proxy = FaultProxy.before(server.address());
    private final DocumentStore store =
            new PostgresDocumentsBackend().at(proxy.reroute(server.address())).open(server.deployment);
    private final CollectionStore things = store.collection("things");

    @AfterEach
    void close() {
        store.close();
        proxy.close();
    }

    @Test
    void writesThatArriveDuringACommitShareTheNextAndKeepTheirOwnOutcomes() {
        String tag = things.put(List.of(entry("gone"), entry("kept"))).get(0);
        NewEntry last = entry("twice");
        holdACommit();
        var puts =
                IntStream.range(0, 150).mapToObj(n -> queue(() -> put("k" + n))).toList();
        var claim = queue(() -> things.putIf(entry("claim"), null));
        var lateClaim = queue(() -> things.putIf(entry("claim"), null));
        var deleted = queue(() -> things.deleteIf("gone", tag));
        var notDeleted = queue(() -> things.deleteIf("kept", tag));
        var twice = List.of(queue(() -> put("twice")), queue(() -> things.put(List.of(last))));

        proxy.set(FaultProxy.Mode.PASS);

        puts.forEach(CompletableFuture::join);
        twice.forEach(CompletableFuture::join);
        assertThat(claim.join()).isPresent().isEqualTo(tagOf("claim"));
        assertThat(lateClaim.join()).isEmpty();
        assertThat(List.of(deleted.join(), notDeleted.join())).containsExactly(true, false);
        assertThat(tagOf("twice")).contains(last.id().toString());
        assertThat(
                        server.run(
                                "SELECT count(DISTINCT xmin::text) FROM $schema.collection_things WHERE key NOT IN ('held', 'kept')"))
                .isEqualTo(2);
    }

    @Test
    void aWriteThatIsRefusedOrWaitsForALockHoldsUpNoOther() throws SQLException {
        put("locked");
        server.run("ALTER TABLE $schema.collection_things ADD CHECK (key <> 'refused')");
        try (Connection operator = server.connect()) {
            operator.createStatement().execute("BEGIN; SELECT FROM " + server.schema + ".collection_things FOR UPDATE");
            holdACommit();
            var writes = new ArrayList<CompletableFuture<?>>();
            List.of("locked", "refused", "plain").forEach(key -> writes.add(queue(() -> put(key))));

            proxy.set(FaultProxy.Mode.PASS);

            assertThat(writes.get(2)).succeedsWithin(PATIENCE);
            assertThat(writes.get(1)).failsWithin(PATIENCE);
            assertThat(writes.get(0)).isNotDone();
            operator.createStatement().execute("COMMIT");
            assertThat(writes.get(0)).succeedsWithin(PATIENCE);
        }
    }

    /** Returns once a write is under way, whether it waits for the server or for a connection. */
    private void holdACommit() {
        proxy.set(FaultProxy.Mode.FREEZE);
        var writer = new Thread(() -> put("held"));
        writer.start();
        await().atMost(PATIENCE)
                .until(() -> List.of(writer.getStackTrace()).toString().contains("Database.attempt"));
    }

    private static <T> CompletableFuture<T> queue(Supplier<T> write) {
        var writers = new ArrayList<Thread>();
        CompletableFuture<T> result = CompletableFuture.supplyAsync(write, work -> writers.add(new Thread(work)));
        writers.get(0).start();
        await().atMost(PATIENCE)
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(1))
                .until(() -> writers.get(0).getState() == Thread.State.WAITING);
        return result;
    }

    private List<String> put(String key) {
        return things.put(List.of(entry(key)));
    }

    private Optional<String> tagOf(String key) {
        return things.get(key).map(StoredEntry::tag);
    }
}
