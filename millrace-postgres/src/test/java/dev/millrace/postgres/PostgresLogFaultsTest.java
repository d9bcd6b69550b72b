package dev.millrace.postgres;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.log.EventLog;
import dev.millrace.log.Appended;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.Log;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.Version;
import dev.millrace.testsupport.FaultProxy;
import dev.millrace.testsupport.FaultProxy.Mode;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PostgresLogFaultsTest {
    private static final NewEvent EVENT = NewEvent.of("T", 1);
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @RegisterExtension
    final LogServer server = new LogServer();

    private final FaultProxy proxy = FaultProxy.before(server.address());

    @AfterEach
    void stopProxy() {
        proxy.close();
    }

    @Test
    void anAppendWhoseReplyIsLostIsStoredOnceWhenRetriedAndWorkResumes() throws SQLException {
        EventLog log = throughProxy();
        try (LogServer.Hold hold = server.holdCommits()) {
            CompletableFuture<Appended> lost = log.appendAsync("held", Expected.none(), EVENT.withId("a"));
            hold.awaitCommit();
            proxy.set(Mode.LOSE_REPLIES);
            hold.release();

            assertThat(lost)
                    .failsWithin(PATIENCE)
                    .withThrowableThat()
                    .havingCause()
                    .hasFieldOrPropertyWithValue("code", Code.UNAVAILABLE);
        }
        proxy.set(Mode.PASS);

        await().atMost(PATIENCE)
                .ignoreException(MillraceException.class)
                .until(() -> log.last("held").isPresent());
        for (Log retrying : List.of(log, server.log())) {
            assertThat(retrying.append("held", Expected.none(), EVENT.withId("a")))
                    .isEqualTo(new Appended(Version.FIRST, log.head(), 0));
        }
    }

    @Test
    void aConnectionLostInTheCommitIsSettledUnnoticed() throws SQLException {
        EventLog log = throughProxy();
        try (LogServer.Hold hold = server.holdCommits()) {
            CompletableFuture<Appended> append = log.appendAsync("held", Expected.any(), EVENT);
            hold.awaitCommit();
            proxy.set(Mode.CUT);
            proxy.set(Mode.PASS);
            hold.awaitAppendBehindIt();
            hold.release();

            assertThat(append.join()).isEqualTo(new Appended(Version.FIRST, log.head(), 1));
        }
    }

    @Test
    void aWriterThatFreezesInItsCommitBlocksNobody() throws SQLException {
        EventLog frozen = throughProxy();
        EventLog other = server.log();
        try (LogServer.Hold hold = server.holdCommits()) {
            CompletableFuture<Appended> stuck = frozen.appendAsync("held", Expected.any(), EVENT);
            hold.awaitCommit();
            proxy.set(Mode.FREEZE);
            hold.release();

            assertThat(other.append("held", Expected.any(), EVENT).version()).isEqualTo(new Version(1));
            assertThat(stuck).isNotDone();
            proxy.set(Mode.PASS);
            assertThat(stuck.join().version()).isEqualTo(Version.FIRST);
        }
    }

    @Test
    void aLongTransactionStallsNobodyAndPilesNothingUp() throws SQLException {
        EventLog log = server.log();
        try (Connection unrelated = server.connect()) {
            unrelated.createStatement().execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT txid_current()");
            for (int n = 0; n < 300; n++) {
                assertThat(log.append("s", Expected.any(), EVENT).position()).isEqualTo(log.head());
            }

            assertThat(server.run("SELECT pg_relation_size('$schema.log_head') / current_setting('block_size')::int"))
                    .isOne();
        }
    }

    @Test
    void aLogThatIsCutShortDroppedOrReplacedIsNoticed() {
        EventLog log = server.log();
        log.append("s", Expected.any(), EVENT);

        server.run("TRUNCATE $schema.log_events");
        assertRefuses(log);
        server.run("DROP SCHEMA $schema CASCADE");
        assertRefuses(log);
        EventLog successor = server.log();
        Position head = successor.append("s", Expected.any(), EVENT, EVENT).position();
        assertRefuses(log);

        assertThat(successor.head()).isEqualTo(head);
    }

    @Test
    void appendsNotifyAndListeningResumesAfterAnOutage() {
        EventLog log = server.log();
        var connects = new AtomicInteger();
        var messages = new AtomicInteger();
        var address = new PostgresAddress("log", proxy.reroute(server.address()));
        try (SqlDatabase database = SqlDatabase.connect(address, server.deployment);
                var ignored = new ChannelListener(
                        database,
                        server.schema + ".log",
                        connects::incrementAndGet,
                        payload -> messages.incrementAndGet())) {
            await().atMost(PATIENCE).until(() -> connects.get() == 1);
            proxy.set(Mode.CUT);
            proxy.set(Mode.PASS);
            await().atMost(PATIENCE).until(() -> connects.get() == 2);

            log.append("s", Expected.any(), EVENT, EVENT);

            await().atMost(PATIENCE).until(() -> messages.get() == 1);
        }
    }

    private EventLog throughProxy() {
        return server.log(server.store(proxy.reroute(server.address())));
    }

    private static void assertRefuses(Log log) {
        assertFails(Code.LOG_MISMATCH, () -> log.append("s", Expected.any(), EVENT));
        assertFails(Code.LOG_MISMATCH, () -> log.readAll(Filter.ALL, Range.forward()));
    }
}
