package dev.millrace.postgres;

import static dev.millrace.postgres.Entries.entry;
import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.millrace.backend.Deployment;
import dev.millrace.document.ChangeFeed;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.DocumentStore;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.log.EventLog;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.FaultProxy;
import dev.millrace.testsupport.PostgresServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A failover to a real standby, after which the old server is still up, and its connections still open. */
class ReadOnlyServerTest {
    private static final NewEvent EVENT = NewEvent.of("T", 1);

    private final Deployment deployment = Deployments.fresh(Path.of("unused"));

    @AutoClose
    private final PostgresServer primary = PostgresServer.create();

    @AutoClose
    private final PostgresServer standby = primary.standby();

    @AutoClose
    private final FaultProxy hostName = FaultProxy.before(primary.address());

    private final String address = hostName.reroute(primary.address());

    @ParameterizedTest(name = "with the application's pool: {0}")
    @ValueSource(booleans = {false, true})
    void readersLeaveTheOldServerWithoutAnAnswerFromIt(boolean borrows) {
        try (HikariDataSource pool = pool();
                DocumentStore store = borrows ? Postgres.documents(pool).open(deployment) : documents(address);
                EventLog log = log(address)) {
            CollectionStore things = store.collection("things");
            things.put(List.of(entry("old")));
            log.append("s", Expected.none(), EVENT);
            // By now the driver has prepared the statement on the server.
            for (int read = 0; read < 10; read++) {
                log.head();
            }

            failOver();
            Position head;
            try (DocumentStore otherStore = documents(standby.address());
                    EventLog otherLog = log(standby.address())) {
                otherStore.collection("things").delete("old");
                head = otherLog.append("s", Expected.any(), EVENT).position();
            }

            assertThat(firstAnswer(() -> things.get("old"))).isEmpty();
            assertThat(firstAnswer(log::head)).isEqualTo(head);
        }
    }

    @Test
    void writersAndTheFeedMoveToTheNewServer() {
        try (DocumentStore store = documents(address);
                EventLog log = log(address)) {
            CollectionStore things = store.collection("things");
            try (ChangeFeed feed = things.changes(null, () -> {})) {
                feed.poll();

                failOver();

                firstAnswer(() -> things.put(List.of(entry("new"))));
                firstAnswer(() -> log.append("s", Expected.none(), EVENT));
                patiently().until(() -> hasFailedOrLostHistory(feed));
            }
            try (ChangeFeed feed = firstAnswer(() -> things.changes(null, () -> {}))) {
                feed.poll();
                standby.sql("DELETE FROM millrace_" + deployment.name() + ".collection_things");
                patiently().until(() -> feed.poll().keys().contains("new"));
            }
        }
    }

    @Test
    void aStandbyIsRefusedAloneAndSkippedAmongSeveralHosts() {
        String both = standby.address().replaceFirst("/postgres$", ",127.0.0.1:" + primary.port() + "/postgres");

        try (DocumentStore store = documents(both + "?target_session_attrs=read-write&connect_timeout=3")) {
            assertThat(store.collection("things").put(List.of(entry("a")))).hasSize(1);
        }
        standby.awaitReplayOf(primary);
        assertFails(Code.UNAVAILABLE, () -> documents(standby.address())).contains("read-only", "primary's address");
        assertFails(Code.INVALID_CONFIGURATION, () -> documents(primary.address() + "?sslmode=require"))
                .contains("does not support SSL", "sslmode");
    }

    private void failOver() {
        primary.set("default_transaction_read_only", "on");
        standby.awaitReplayOf(primary);
        standby.promote();
        hostName.retarget(standby.port());
    }

    private static boolean hasFailedOrLostHistory(ChangeFeed feed) {
        try {
            return feed.poll().historyLost();
        } catch (MillraceException e) {
            return true;
        }
    }

    private static <T> T firstAnswer(Supplier<T> call) {
        return patiently().until(call::get, answer -> true);
    }

    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofMinutes(1)).ignoreException(MillraceException.class);
    }

    private HikariDataSource pool() {
        var pool = new HikariDataSource();
        pool.setDataSource(new PostgresAddress("documents", address).source());
        pool.setMaximumPoolSize(3);
        return pool;
    }

    private DocumentStore documents(String at) {
        return new PostgresDocumentsBackend().at(at).open(deployment);
    }

    private EventLog log(String at) {
        return new EventLog(new PostgresLogBackend().at(at).open(deployment), deployment.clock(), deployment.meters());
    }
}
