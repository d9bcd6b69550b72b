package dev.millrace.acceptance.source;

import static dev.millrace.acceptance.Eventually.eventually;
import static dev.millrace.acceptance.source.Following.assertCopies;
import static dev.millrace.acceptance.source.Following.documents;
import static dev.millrace.acceptance.source.Following.following;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.Millrace;
import dev.millrace.acceptance.ServerProcess;
import dev.millrace.failure.Code;
import dev.millrace.json.Json;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.postgres.Postgres;
import dev.millrace.source.Keep;
import dev.millrace.testsupport.PostgresServer;
import dev.millrace.testsupport.Project;
import dev.millrace.view.View;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is checked before a source starts, and what it leaves in the database. */
class SourceSetupTest {
    @AutoClose
    private static final PostgresServer SERVER = PostgresServer.logical();

    @AutoClose
    private final Database database = Database.on(SERVER);

    @TempDir
    Path data;

    @Test
    void whatIsMissingIsNamedInStatementsThatSufficeAndNothingIsCreated() {
        database.sql("""
                CREATE ROLE reader LOGIN; CREATE SCHEMA shop;
                CREATE TABLE item (id int PRIMARY KEY, secret text); ALTER TABLE item ENABLE ROW LEVEL SECURITY;
                CREATE TABLE shop.part (id int PRIMARY KEY, item int REFERENCES item);
                CREATE TABLE remark (item int REFERENCES item);
                INSERT INTO item VALUES (1, 's'); INSERT INTO shop.part VALUES (1, 1); INSERT INTO remark VALUES (1)""");
        Millrace.Builder builder = following(
                data,
                Postgres.source("item", database.address.replace("//millrace:", "//reader:"))
                        .include("part", "remark"));

        String refusal = catchThrowable(builder::start).getMessage();

        assertThat(refusal)
                .contains(
                        "ALTER ROLE reader REPLICATION",
                        "ALTER TABLE shop.part REPLICA IDENTITY FULL",
                        "BYPASSRLS",
                        "CREATE PUBLICATION")
                .doesNotContain("millrace-test");
        assertThat(leftovers()).isEqualTo("0");
        database.sql("UPDATE remark SET item = 1");
        refusal.lines().skip(1).forEach(database::sql);
        try (Millrace millrace = builder.start()) {
            assertThat(documents(millrace, "item").get("1").get("part")).hasSize(1);
            database.sql("DELETE FROM shop.part");
            assertThat(documents(millrace, "item").get("1").get("part")).isEmpty();
            millrace.sourceControl("item").drop();
            assertThat(database.one("SELECT string_agg(pubname, ' ') FROM pg_publication"))
                    .isEqualTo("millrace_millrace");
        }
    }

    @Test
    void aDefinitionThatCannotWorkIsRefusedWithItsCure() {
        database.sql("""
                CREATE TABLE item (id int PRIMARY KEY, name text); CREATE TABLE heap (id int); CREATE VIEW seen AS TABLE item;
                CREATE TABLE late (id int PRIMARY KEY DEFERRABLE); CREATE TABLE part (id int PRIMARY KEY, item int REFERENCES item)""");
        Map.of(
                        database.source("iten"), "did you mean item?",
                        database.source("heap"), "no primary key",
                        database.source("seen"), "not a table",
                        database.source("late"), "REPLICA IDENTITY FULL",
                        database.source("item").include("heap"), "no foreign key",
                        database.source("item").omit("nane"), "did you mean name?",
                        database.source("item").where("nothing > 1"), "check `where`",
                        database.source("part").include("item"), "twice")
                .forEach((source, cure) -> assertThatThrownBy(following(data, source)::start)
                        .hasMessageContaining(cure)
                        .hasFieldOrPropertyWithValue("code", Code.INVALID_CONFIGURATION));
        assertThatThrownBy(Millrace.builder()
                        .data(data)
                        .view(View.of("v", Json.class).source("nowhere"))::start)
                .hasMessageContaining("not declared");
        assertThat(leftovers()).isEqualTo("0");
    }

    @Test
    void aWhereMayReadNothingButTheRow() {
        database.sql("""
         CREATE TABLE item (id int PRIMARY KEY, name text, at timestamptz, tags text[], "localtime" int); CREATE TABLE shown (id int);
         CREATE FUNCTION is_shown(int) RETURNS boolean STABLE LANGUAGE sql AS 'SELECT $1 IN (TABLE shown)';
         INSERT INTO item VALUES (1, 'today', '2020-01-01', '{a}', 1)""");
        Map.of(
                        "at > NOW ()",
                        "calls now",
                        "at > Current_Date - 7",
                        "the clock",
                        "at >= 'yesterday'",
                        "the clock",
                        "id IN (SELECT id FROM shown)",
                        "a table",
                        "id < (SELECT max(id) FROM item)",
                        "a table",
                        "is_shown(id)",
                        "calls is_shown")
                .forEach((where, fault) -> assertThatThrownBy(
                                following(data, database.source("item").where(where))::start)
                        .as(where)
                        .hasMessageContaining(fault));

        String sound =
                "name IN ('today', 'now()') AND to_char(at, 'YYYY') = '2020' AND \"localtime\" = 1 AND EXISTS (SELECT FROM unnest(item.tags) t WHERE t = 'a') -- not now()";
        try (Millrace millrace =
                following(data, database.source("item").where(sound)).start()) {
            assertThat(Following.documents(millrace, "item")).containsOnlyKeys("1");
        }
    }

    @Test
    void aServerWithoutLogicalReplicationIsRefused() {
        try (PostgresServer plain = PostgresServer.create()) {
            plain.sql("CREATE TABLE item (id int PRIMARY KEY)");
            assertThatThrownBy(following(data, Postgres.source("item", plain.address()))::start)
                    .hasMessageContaining("ALTER SYSTEM SET wal_level = logical;");
        }
    }

    @Test
    void sourcesShareOneSlotAndOneThatBreaksStopsNeitherTheOtherNorTheApplication() {
        database.sql(
                "CREATE TABLE a (id int PRIMARY KEY, n int); CREATE TABLE b (id int PRIMARY KEY, n int); INSERT INTO b VALUES (1, 1)");
        try (Millrace millrace = following(data, database.source("a"), Postgres.source("b", database.dataSource()))
                .start()) {
            assertCopies(millrace, database, "b");
            assertThat(
                            database.one(
                                    "SELECT count(*) FROM pg_replication_slots WHERE database = current_database() AND temporary"))
                    .isEqualTo("1");

            database.sql("ALTER TABLE b DROP CONSTRAINT b_pkey");
            eventually(() ->
                    assertThat(millrace.sourceControl("b").status().error()).contains("no primary key"));
            database.sql("UPDATE b SET n = 2; INSERT INTO a VALUES (1, 1)");
            assertCopies(millrace, database, "a");

            database.sql("ALTER TABLE b ADD PRIMARY KEY (id)");
            assertCopies(millrace, database, "b");
        }
        eventually(() -> assertThat(leftovers()).isEqualTo("0"));
    }

    @Test
    void aSourceHasItsStreamsToItself() {
        database.sql(
                "CREATE TABLE item (id int PRIMARY KEY); CREATE TABLE taken (id int PRIMARY KEY); INSERT INTO item VALUES (1)");
        try (Millrace millrace = following(data, database.source("item"))
                .view(View.of("all", Json.class).latest())
                .start()) {
            assertCopies(millrace, database, "item");
            assertThatThrownBy(() ->
                            millrace.log().append("item/2", Expected.any(), NewEvent.of("Mine", Json.EMPTY_OBJECT)))
                    .hasMessageContaining("belong to a source");
            millrace.log().append("taken/1", Expected.any(), NewEvent.of("Mine", Json.EMPTY_OBJECT));
            assertThat(documents(millrace, "all")).containsOnlyKeys("taken/1");
        }
        assertThatThrownBy(following(data, database.source("taken"))::start)
                .hasMessageContaining("the log has some already");
        assertThatThrownBy(following(data, database.source("item").keep(Keep.ALL))::start)
                .hasMessageContaining("keep: last");
    }

    @Test
    void whatIsSwitchedOffForAMomentHidesNoChange() {
        database.sql("""
                CREATE TABLE item (id int PRIMARY KEY, n int); INSERT INTO item VALUES (1, 0), (2, 0);
                CREATE TABLE part (id int PRIMARY KEY, item int REFERENCES item); INSERT INTO part VALUES (1, 1), (2, 1);
                ALTER TABLE part REPLICA IDENTITY FULL; CREATE PUBLICATION millrace_millrace FOR TABLES IN SCHEMA public""");
        String blind = "ALTER TABLE part REPLICA IDENTITY DEFAULT; %s; ALTER TABLE part REPLICA IDENTITY FULL";
        try (Millrace millrace =
                following(data, database.source("item").include("part")).start()) {
            Supplier<JsonNode> first = () -> documents(millrace, "item").get("1");
            assertThat(first.get().get("part")).hasSize(2);

            database.sql(blind.formatted("UPDATE part SET item = 2 WHERE id = 1"));
            assertThat(first.get().get("part")).hasSize(1);
            database.sql(blind.formatted("DELETE FROM part WHERE id = 2"));
            assertThat(first.get().get("part")).isEmpty();
            database.sql("""
                    ALTER PUBLICATION millrace_millrace SET (publish = 'insert'); UPDATE item SET n = 1;
                    ALTER PUBLICATION millrace_millrace SET (publish = 'insert,update,delete,truncate')""");
            assertThat(first.get().get("n").asInt()).isEqualTo(1);
            database.sql("""
                    ALTER PUBLICATION millrace_millrace DROP TABLES IN SCHEMA public; UPDATE item SET n = 2;
                    ALTER PUBLICATION millrace_millrace ADD TABLES IN SCHEMA public""");
            assertThat(first.get().get("n").asInt()).isEqualTo(2);
            database.sql("ALTER TABLE part SET UNLOGGED; INSERT INTO part VALUES (3, 1); ALTER TABLE part SET LOGGED");
            assertThat(first.get().get("part")).hasSize(1);
        }
    }

    @Test
    void aStartStopsPublishingATableThatHasLostItsKeyMeanwhile() {
        database.sql("CREATE TABLE item (id int PRIMARY KEY, n int); INSERT INTO item VALUES (1, 0)");
        Millrace.Builder builder = following(data, database.source("item"));
        String publication;
        try (Millrace millrace = builder.start()) {
            assertCopies(millrace, database, "item");
            publication = database.one("SELECT pubname FROM pg_publication");
        }
        // As a killed process leaves it.
        database.sql(
                "CREATE PUBLICATION " + publication + " FOR TABLE item; ALTER TABLE item DROP CONSTRAINT item_pkey");

        assertThatThrownBy(builder::start).hasMessageContaining("no primary key");

        assertThat(database.sql("UPDATE item SET n = 1").one("SELECT n FROM item"))
                .isEqualTo("1");
    }

    @Test
    void itsMetricsAreThoseThatTheManualAndTheAlertsName() throws IOException {
        database.sql("CREATE TABLE item (id int PRIMARY KEY); INSERT INTO item VALUES (1)");
        try (ServerProcess process = ServerProcess.start(
                data, "sources: {item: {from: '%s'}}\nviews: {item: {source: item}}".formatted(database.address))) {
            process.http().get("/views/item/documents/1?after=head&wait=2m").ok();

            assertThat(metricsIn(process.http().get("/metrics").text()))
                    .isEqualTo(metricsIn(Files.readString(Project.root().resolve("docs/metrics.md"))))
                    .containsAll(metricsIn(Files.readString(Project.root().resolve("docs/alerts.yml"))));
            process.terminate();
        }
    }

    private static Set<String> metricsIn(String text) {
        return Pattern.compile("millrace_source_\\w+")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toSet());
    }

    private String leftovers() {
        return database.one(
                "SELECT (SELECT count(*) FROM pg_publication) + (SELECT count(*) FROM pg_replication_slots WHERE database = current_database())");
    }
}
