package dev.millrace.acceptance.source;

import static dev.millrace.acceptance.Eventually.eventually;
import static dev.millrace.acceptance.source.Following.assertCopies;
import static dev.millrace.acceptance.source.Following.documents;
import static dev.millrace.acceptance.source.Following.events;
import static dev.millrace.acceptance.source.Following.following;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Millrace;
import dev.millrace.acceptance.ServerProcess;
import dev.millrace.json.Json;
import dev.millrace.log.Filter;
import dev.millrace.postgres.Postgres;
import dev.millrace.postgres.PostgresSource;
import dev.millrace.query.Field;
import dev.millrace.source.SourceStatus;
import dev.millrace.testsupport.FaultProxy;
import dev.millrace.testsupport.PostgresServer;
import dev.millrace.view.Part;
import dev.millrace.view.View;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing is lost or left stale, whatever happens to Millrace or the database. */
class SourceFaultsTest {
    private static final String ITEMS =
            "CREATE TABLE item (id int PRIMARY KEY, n int); INSERT INTO item SELECT i, 0 FROM generate_series(1, %d) i";
    private static final String CHANGE =
            "UPDATE item SET n = n + 1 WHERE id % 7 = 0; DELETE FROM item WHERE id = (SELECT min(id) FROM item); INSERT INTO item SELECT max(id) + 1, 0 FROM item";

    @AutoClose
    private final PostgresServer server = PostgresServer.logical();

    @TempDir
    Path data;

    @Test
    void aKeptSlotSparesTheScanAdvancesByItselfAndGoesWithTheSource() {
        server.set("max_slot_wal_keep_size", "1GB");
        server.sql(ITEMS.formatted(50) + "; CREATE TABLE other (n int); CREATE SEQUENCE reads; "
                + Following.probe("nextval('reads') > 0"));
        Millrace.Builder builder =
                following(data, Postgres.source("item", server.address()).where("probe(id)"));
        try (Millrace millrace = builder.start()) {
            assertIsCopied(millrace, server);
        }
        server.sql("UPDATE item SET n = 1 WHERE id = 1; DELETE FROM item WHERE id = 2");
        server.set("enable_seqscan", "off");
        long reads = Long.parseLong(server.sql("SELECT last_value FROM reads"));
        try (Millrace millrace = builder.start()) {
            assertIsCopied(millrace, server);
            assertThat(Long.parseLong(server.sql("SELECT last_value FROM reads")))
                    .isEqualTo(reads + 1);

            millrace.control("item").pause(Part.GRID);
            millrace.sourceControl("item").pause();
            server.sql("INSERT INTO other VALUES (1); UPDATE item SET n = 2");
            server.awaitTrue("(SELECT confirmed_flush_lsn >= '" + server.sql("SELECT pg_current_wal_flush_lsn()")
                    + "' FROM pg_replication_slots)");
        }
        try (Millrace millrace = builder.start()) {
            millrace.control("item").resume(Part.GRID);
            millrace.sourceControl("item").resume();
            assertIsCopied(millrace, server);

            millrace.sourceControl("item").drop();
            assertThat(millrace.sources()).isEmpty();
            assertThat(
                            server.sql(
                                    "SELECT (SELECT count(*) FROM pg_publication) + (SELECT count(*) FROM pg_replication_slots)"))
                    .isEqualTo("0");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1", "1GB"})
    void throughARestartALostSlotALostPublicationAndAFailover(String bound) {
        server.set("max_slot_wal_keep_size", bound);
        server.sql(ITEMS.formatted(50));
        try (FaultProxy proxy = FaultProxy.before(server.address());
                PostgresServer standby = server.standby()) {
            Millrace.Builder builder = following(data, Postgres.source("item", proxy.reroute(server.address())));
            try (Millrace millrace = builder.start()) {
                assertIsCopied(millrace, server);
                server.stop();
                eventually(() -> assertThat(millrace.sources().get(0).state()).isEqualTo(SourceStatus.State.WAITING));
            }
            try (Millrace millrace = builder.start()) {
                assertThat(millrace.view("item").get("1")).isPresent();
                assertThatThrownBy(() -> millrace.apply(
                                View.of("typo", Json.class).source("item").field(Field.number("m"))))
                        .hasMessageContaining("cannot be checked");
                server.start();
                server.sql(CHANGE);
                assertIsCopied(millrace, server);

                proxy.set(FaultProxy.Mode.CUT);
                server.awaitTrue("NOT EXISTS (SELECT FROM pg_replication_slots WHERE active)");
                server.sql("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots");
                server.sql(CHANGE);
                proxy.set(FaultProxy.Mode.PASS);
                assertIsCopied(millrace, server);

                server.sql("DROP PUBLICATION " + server.sql("SELECT pubname FROM pg_publication") + "; " + CHANGE);
                assertIsCopied(millrace, server);

                standby.awaitReplayOf(server);
                standby.stopReceiving();
                server.sql(CHANGE);
                assertIsCopied(millrace, server);
                server.stop();
                standby.promote();
                proxy.retarget(standby.port());
                assertIsCopied(millrace, standby);
            }
        }
    }

    @Test
    void aCopyOfTheLogLeavesTheSlotToItsUserAndIsThenScanned() throws IOException {
        server.set("max_slot_wal_keep_size", "1GB");
        server.sql(ITEMS.formatted(50));
        PostgresSource source = Postgres.source("item", server.address());
        try (Millrace millrace = following(data.resolve("live"), source).start()) {
            assertIsCopied(millrace, server);
        }
        copy(data.resolve("live"), data.resolve("copy"));
        try (Millrace millrace = following(data.resolve("live"), source).start()) {
            server.sql(CHANGE);
            assertIsCopied(millrace, server);
            server.awaitTrue("(SELECT confirmed_flush_lsn >= '" + server.sql("SELECT pg_current_wal_flush_lsn()")
                    + "' FROM pg_replication_slots)");
            String holder = server.sql("SELECT active_pid FROM pg_replication_slots");
            try (Millrace rival = following(data.resolve("copy"), source).start()) {
                eventually(() -> assertThat(rival.sources().get(0).error()).contains("a copy of this data directory"));
                assertThat(server.sql("SELECT active_pid FROM pg_replication_slots"))
                        .isEqualTo(holder);
            }
        }
        try (Millrace millrace = following(data.resolve("copy"), source).start()) {
            assertIsCopied(millrace, server);
        }
    }

    @Test
    void aBackupIsRestoredWithoutItsSourceWhichThenTakesTheRowsOver() {
        server.sql(ITEMS.formatted(50));
        String yaml = "sources: {item: {from: '%s'}}\nviews: {item: {source: item}}".formatted(server.address());
        String documents = "/views/item/documents?after=head&wait=2m";
        String backup = data.resolve("backup").toString();
        try (ServerProcess original = ServerProcess.start(data.resolve("original"), yaml)) {
            assertThat(original.http().all(documents)).hasSize(50);
            original.run("backup", backup).ok();
        }
        try (Database database = new Database(server.address()).sql(CHANGE);
                ServerProcess restored = ServerProcess.start(data.resolve("restored"), "{}")) {
            ServerProcess.Outcome outcome = restored.run("restore", backup);
            assertThat(outcome.ok() + outcome.err()).contains("waits for source item");
            restored.terminate();
            restored.configure(yaml).launch().awaitReady();

            assertThat(restored.http().all(documents))
                    .isEqualTo(database.documents("SELECT id, to_jsonb(t) FROM item t"));
            assertThat(restored.http().get("/sources/item").ok().get("rows").asInt())
                    .isEqualTo(50);
        }
    }

    @Test
    void aSourceThatIsAddedWaitsForAMemberThatDeclaresItAndThenJoinsTheKeptSlot() {
        server.set("max_slot_wal_keep_size", "1GB");
        server.sql(ITEMS.formatted(50) + "; CREATE TABLE added (id int PRIMARY KEY); INSERT INTO added VALUES (1)");
        PostgresSource item = Postgres.source("item", server.address());
        Millrace old = following(data.resolve("old"), item)
                .site("old")
                .log(server.address())
                .start();
        try (old;
                Database database = new Database(server.address())) {
            assertIsCopied(old, server);
            try (Millrace next = following(data.resolve("next"), item, Postgres.source("added", server.address()))
                    .log(server.address())
                    .start()) {
                eventually(() ->
                        assertThat(next.sourceControl("added").status().error()).contains("does not declare it"));
                old.close();
                database.sql(CHANGE + "; INSERT INTO added VALUES (2)");

                assertIsCopied(next, server);
                assertCopies(next, database, "added");
                assertThat(next.sourceControl("added").status().error()).isNull();
                assertThat(server.sql("SELECT count(*) FROM pg_replication_slots"))
                        .isEqualTo("1");
            }
        }
    }

    @Test
    void whenKilledInTheFirstScan() {
        server.set("max_slot_wal_keep_size", "1GB");
        server.sql(ITEMS.formatted(9_000));
        // The scan waits for this lock halfway.
        server.sql(Following.probe("pg_advisory_xact_lock_shared(1) IS NOT NULL"));
        String yaml = "sources: {item: {from: '%s', where: 'id <> 5000 OR probe(id)'}}\nviews: {item: {source: item}}"
                .formatted(server.address());
        try (Database database = new Database(server.address()).sql("SELECT pg_advisory_lock(1)");
                ServerProcess process = ServerProcess.start(data, yaml)) {
            eventually(() -> assertThat(
                            process.http().get("/sources/item").ok().get("rows").asInt())
                    .isPositive());
            assertThat(process.http().get("/sources/item").ok().get("state").asText())
                    .isEqualTo("scanning");
            process.kill();
            database.sql(CHANGE).sql("SELECT pg_advisory_unlock(1)");

            process.launch().awaitReady();

            assertThat(process.http().all("/views/item/documents?after=head&wait=2m"))
                    .isEqualTo(database.documents("SELECT id, to_jsonb(t) FROM item t"));
            assertThat(process.http().get("/sources/item").ok().get("rows").asInt())
                    .isEqualTo(9_000);
        }
    }

    @Test
    void anotherSiteReadsItsCommitsAndTakesOverFromOneThatIsFrozen() {
        server.set("max_slot_wal_keep_size", "1GB");
        server.sql(ITEMS.formatted(50));
        String yaml = "site: far\nlog: '%1$s'\nsources: {item: {from: '%1$s'}}\nviews: {item: {source: item}}"
                .formatted(server.address());
        try (ServerProcess far = ServerProcess.start(data.resolve("far"), yaml)) {
            far.http().get("/views/item/documents/1?after=head&wait=2m").ok();
            try (Millrace near = following(data.resolve("near"), Postgres.source("item", server.address()))
                    .log(server.address())
                    .start()) {
                server.sql(CHANGE);
                assertIsCopied(near, server);
                assertThat(near.sources().get(0).rows()).isEqualTo(50);

                far.signal("STOP");
                server.sql(CHANGE);
                assertIsCopied(near, server);
                String holder = server.sql("SELECT active_pid FROM pg_replication_slots");
                far.signal("CONT");
                server.sql(CHANGE);
                try (Database database = new Database(server.address())) {
                    assertThat(far.http().all("/views/item/documents?after=head&wait=2m"))
                            .isEqualTo(database.documents("SELECT id, to_jsonb(t) FROM item t"));
                }
                assertIsCopied(near, server);
                assertThat(near.control("item").verify().found()).isZero();
                assertThat(server.sql("SELECT active_pid FROM pg_replication_slots"))
                        .isEqualTo(holder);

                // The log is in the source's database, and what Millrace writes there leads to no further event.
                long events = near.log().events(Filter.ALL).count();
                server.awaitTrue("(SELECT confirmed_flush_lsn >= '" + server.sql("SELECT pg_current_wal_flush_lsn()")
                        + "' FROM pg_replication_slots)");
                assertThat(near.log().events(Filter.ALL).count()).isLessThanOrEqualTo(events);
            }
            server.sql(CHANGE);
            assertThat(far.http()
                            .get("/views/item/documents/54?after=head&wait=2m")
                            .isOk())
                    .isTrue();
        }
    }

    @Test
    void aDatabaseThatIsSwappedForAnotherLeavesNoSlot() {
        server.set("max_slot_wal_keep_size", "1GB");
        String address;
        try (Database first = Database.on(server).sql(ITEMS.formatted(50))) {
            address = first.address;
        }
        String name = address.replaceFirst(".*/", "");
        try (Millrace millrace =
                following(data, Postgres.source("item", address)).start()) {
            assertThat(documents(millrace, "item")).hasSize(50);
            try (Database second = Database.on(server).sql(ITEMS.formatted(20))) {
                server.sql("ALTER DATABASE " + name + " ALLOW_CONNECTIONS false");
                server.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '" + name + "'");
                server.sql("ALTER DATABASE " + name + " RENAME TO former");
                address = second.address;
            }
            server.sql("ALTER DATABASE " + address.replaceFirst(".*/", "") + " RENAME TO " + name);
            assertThat(documents(millrace, "item")).hasSize(20);
            assertThat(server.sql("SELECT string_agg(database, ' ') FROM pg_replication_slots"))
                    .isEqualTo(name);
        }
    }

    @Test
    void whileTheLogIsDownNoSlotGrowsAndEachSourceHearsOfItsDatabasesOutage() {
        server.sql(ITEMS.formatted(50) + "; CREATE TABLE other (id int PRIMARY KEY)");
        try (Database log = Database.on(server);
                FaultProxy proxy = FaultProxy.before(log.address);
                Millrace millrace = following(
                                data,
                                Postgres.source("item", server.address()),
                                Postgres.source("other", server.address()))
                        .log(proxy.reroute(log.address))
                        .start()) {
            assertIsCopied(millrace, server);
            proxy.set(FaultProxy.Mode.CUT);
            server.sql(CHANGE);
            server.awaitTrue("NOT EXISTS (SELECT FROM pg_replication_slots)");
            server.sql(CHANGE);
            proxy.set(FaultProxy.Mode.PASS);
            eventually(() -> assertIsCopied(millrace, server));

            log.sql("ALTER DATABASE postgres ALLOW_CONNECTIONS false");
            log.sql(
                    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'millrace source'");
            eventually(() ->
                    assertThat(millrace.sourceControl("other").status().error()).startsWith("source item, other: "));
        }
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
    }

    private static void assertIsCopied(Millrace millrace, PostgresServer server) {
        try (Database database = new Database(server.address())) {
            assertCopies(millrace, database, "item");
        }
    }
}
