package dev.millrace.postgres;

import static dev.millrace.testsupport.Failures.assertFails;
import static dev.millrace.testsupport.Failures.assertOutage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.millrace.backend.Deployment;
import dev.millrace.failure.Code;
import dev.millrace.failure.Service;
import dev.millrace.internal.log.EventLog;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.Appended;
import dev.millrace.log.Criteria;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.spi.log.LogStore;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.FaultProxy;
import dev.millrace.testsupport.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.postgresql.PGConnection;

class PostgresLogSetupTest {
    private static final NewEvent EVENT = NewEvent.of("T", 1);

    @RegisterExtension
    final LogServer server = new LogServer();

    @Test
    void processesThatStartTogetherCreateOneLog() {
        String address = server.address();
        List<CompletableFuture<String>> ids = IntStream.range(0, 6)
                .mapToObj(n -> CompletableFuture.supplyAsync(
                        () -> {
                            try (LogStore store = server.store(address)) {
                                return store.id();
                            }
                        },
                        task -> new Thread(task).start()))
                .toList();

        assertThat(ids.stream().map(CompletableFuture::join).distinct()).hasSize(1);
    }

    @Test
    void deploymentsDoNotMeet() {
        server.log().append("s", Expected.none(), EVENT);
        Deployment other = Deployments.named(server.deployment.name() + "-2", "main", Path.of("unused"));

        try (LogStore store = new PostgresLogBackend().at(server.address()).open(other)) {
            assertThat(store.head()).isEqualTo(Position.START);
        } finally {
            server.run("DROP SCHEMA \"$schema-2\" CASCADE");
        }
    }

    @Test
    void aLogOfFormatOneIsReadAndContinued() throws IOException {
        server.run(Files.readString(Project.root().resolve("millrace-postgres/src/test/resources/log-format-1.sql")));
        EventLog log = server.log();

        assertThat(log.append("s", Expected.any(), EVENT.withId("a"), EVENT.withId("c"))
                        .appended())
                .isOne();
        assertThat(log.read("s", Range.forward()).events())
                .extracting(Event::id)
                .containsExactly("a", "b", "c");
        assertThat(server.run("SELECT count(*) FROM pg_proc WHERE pronamespace = '$schema'::regnamespace"
                        + " AND starts_with(proname, 'log_')"))
                .as("routines that a process of format 1 could still call")
                .isZero();
    }

    @Test
    void aMigrationThatIsCutOffLeavesTheLogAsItWas() throws IOException, SQLException {
        server.run(Files.readString(Project.root().resolve("millrace-postgres/src/test/resources/log-format-1.sql")));
        try (Connection blocker = server.connect()) {
            // The new format's number is written last.
            blocker.createStatement().execute("BEGIN; SELECT FROM " + server.schema + ".formats FOR UPDATE");
            CompletableFuture<EventLog> migrating = CompletableFuture.supplyAsync(server::log);
            int pid = blocker.unwrap(PGConnection.class).getBackendPID();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> migrating.isDone()
                            || server.run("SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity WHERE " + pid
                                            + " = ANY(pg_blocking_pids(pid))")
                                    > 0);
            assertThat(migrating).failsWithin(Duration.ofMinutes(1));
        }

        assertThat(server.run("SELECT format FROM $schema.formats")).isOne();
        assertThat(server.log().read("s", Range.forward()).events()).hasSize(2);
    }

    @Test
    void aNewerFormatIsRefused() {
        server.log().close();
        server.run("UPDATE $schema.formats SET format = 3");

        assertFails(Code.NEWER_FORMAT, server::log).contains(server.schema);
    }

    @Test
    void aWrongLoginOrAStoppedServerIsOneLineWithoutThePassword() {
        String wrong = server.address().replaceFirst("//([^@]*@)?", "//nobody:hunter2@");
        assertFails(Code.INVALID_CONFIGURATION, () -> server.store(wrong))
                .startsWith("log: ")
                .doesNotContain("hunter2", "\n");
        try (FaultProxy proxy = FaultProxy.before(wrong)) {
            proxy.set(FaultProxy.Mode.CUT);
            assertOutage(Code.UNAVAILABLE, Service.LOG, () -> server.store(proxy.reroute(wrong)))
                    .startsWith("log: ")
                    .doesNotContain("hunter2", "\n");
        }
    }

    @Test
    void anApplicationsPoolIsUsedWhateverItsDefaultsAndLeftAsItWas() throws SQLException {
        try (HikariDataSource pool = pool(2)) {
            pool.setAutoCommit(false);
            pool.setTransactionIsolation("TRANSACTION_SERIALIZABLE");
            List<EventLog> logs = Stream.generate(
                            () -> server.log(Postgres.log(pool).open(server.deployment)))
                    .limit(2)
                    .toList();

            try (LogServer.Hold hold = server.holdCommits()) {
                CompletableFuture<Appended> first = logs.get(0).appendAsync("held", Expected.any(), EVENT);
                hold.awaitCommit();
                CompletableFuture<Appended> second = logs.get(1).appendAsync("held", Expected.any(), EVENT);
                hold.awaitAppendBehindIt();
                hold.release();
                assertThat(List.of(
                                first.join().version().value(),
                                second.join().version().value()))
                        .containsExactly(0L, 1L);
            }
            logs.forEach(EventLog::close);

            try (Connection connection = pool.getConnection()) {
                assertThat(connection.getAutoCommit()).isFalse();
            }
        }
    }

    @Test
    void plansMadeForAnEmptyTableStayRightAsItGrows() throws SQLException {
        int events = 400;
        try (HikariDataSource pool = pool(1)) {
            EventLog log = server.log(Postgres.log(pool).open(server.deployment));
            server.run("VACUUM ANALYZE $schema.log_events");
            for (int n = 0; n < events; n++) {
                Position at =
                        log.append("s", Expected.any(), EVENT.withId("e" + n)).position();
                log.append("s", Expected.any(), EVENT.withId("e" + n));
                for (Direction direction : Direction.values()) {
                    log.readAll(Filter.ALL, new Range<>(direction, at, 1));
                    log.read("s", new Range<>(direction, null, 1));
                }
            }
        }

        String ofLog = " WHERE relid = '$schema.log_events'::regclass";
        await().atMost(Duration.ofMinutes(1))
                .until(() -> server.run("SELECT n_tup_ins FROM pg_stat_user_tables" + ofLog) == events);
        assertThat(server.run("SELECT seq_tup_read FROM pg_stat_user_tables" + ofLog))
                .isZero();
        assertThat(server.run("SELECT sum(idx_tup_read) FROM pg_stat_user_indexes" + ofLog))
                .isLessThan(30L * events);
    }

    @Test
    void queriesAndConditionsReadOnlyTheirOwnRowsAsTheLogGrows() {
        int rounds = 300;
        try (HikariDataSource pool = pool(1)) {
            EventLog log = server.log(Postgres.log(pool).open(server.deployment));
            server.run("VACUUM ANALYZE $schema.log_events, $schema.log_tags");
            for (int n = 0; n < rounds; n++) {
                Criteria own = Criteria.tag("own:" + n);
                log.append("s", Expected.any(), EVENT.withTags("own:" + n, "all"));
                Position head = log.query(own).head();
                log.appendIf(AppendCondition.noMatch(own.or(Criteria.ofTypes("Other")), head), "s", EVENT);
                assertThat(log.query(Criteria.tag("own:" + n / 2)).events()).hasSize(1);
            }
        }

        String ofLog = " WHERE relid IN ('$schema.log_events'::regclass, '$schema.log_tags'::regclass)";
        await().atMost(Duration.ofMinutes(1))
                .until(() -> server.run("SELECT sum(n_tup_ins) FROM pg_stat_user_tables" + ofLog) == 4L * rounds);
        assertThat(server.run("SELECT sum(seq_tup_read) FROM pg_stat_user_tables" + ofLog))
                .isZero();
        assertThat(server.run("SELECT sum(idx_tup_read) FROM pg_stat_user_indexes" + ofLog))
                .isLessThan(40L * rounds);
    }

    private HikariDataSource pool(int size) {
        var pool = new HikariDataSource();
        pool.setDataSource(new PostgresAddress("log", server.address()).source());
        pool.setMaximumPoolSize(size);
        return pool;
    }
}
