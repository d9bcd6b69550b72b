package dev.millrace.acceptance.source;

import static dev.millrace.acceptance.Eventually.eventually;
import static dev.millrace.acceptance.source.Following.HEAD;
import static dev.millrace.acceptance.source.Following.assertCopies;
import static dev.millrace.acceptance.source.Following.events;
import static dev.millrace.acceptance.source.Following.following;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.acceptance.Http;
import dev.millrace.acceptance.ServerProcess;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.testsupport.PostgresServer;
import dev.millrace.testsupport.Project;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Large tables, transactions and families in a server with a heap of 512 MiB. */
class SourceSizesTest {
    @AutoClose
    private static final PostgresServer SERVER = PostgresServer.logical();

    @AutoClose
    private final Database database = Database.on(SERVER);

    @TempDir
    Path data;

    @Test
    void aLargeTableATransactionThatChangesATenthAndAParentOfMany() {
        int rows = Project.size(20_000, 10_000_000);
        int children = Project.size(3_000, 100_000);
        database.sql("""
                CREATE TABLE owner (id int PRIMARY KEY, name text); INSERT INTO owner VALUES (1, 'ada');
                CREATE TABLE item (id int PRIMARY KEY, n int, owner_id int REFERENCES owner);
                INSERT INTO item SELECT i, 0, CASE WHEN i <= %d THEN 1 END FROM generate_series(1, %d) i;
                CREATE INDEX ON item (owner_id); ANALYZE""".formatted(children, rows));
        String yaml =
                "sources: {item: {from: '%s', include: [owner]}}\nviews: {item: {source: item, fields: {n: number, owner.name: keyword}}}\nqueryTimeout: 1h"
                        .formatted(database.address);
        try (ServerProcess server = ServerProcess.start(data, yaml)) {
            var http = new Http(server.url(), Duration.ofHours(1));
            assertThat(count(http, "n = 0")).isEqualTo(rows);

            database.sql("UPDATE item SET n = 1 WHERE id % 10 = 0");
            assertThat(count(http, "n = 1")).isEqualTo(rows / 10);

            database.sql("UPDATE owner SET name = 'grace'");
            assertThat(count(http, "\"owner.name\" = 'grace'")).isEqualTo(children);
            assertThat(server.output()).doesNotContain("ERROR", "OutOfMemory");
        }
    }

    @Test
    void theLogReturnsToTheTablesSizeAndADeletedRowLeavesIt() {
        int rows = Project.size(300, 100_000);
        database.sql(
                "CREATE TABLE item (id int PRIMARY KEY, n int); INSERT INTO item SELECT i, 0 FROM generate_series(1, "
                        + rows + ") i");
        try (Millrace millrace = following(data, database.source("item")).start()) {
            for (int round = 0; round < 10; round++) {
                database.sql("UPDATE item SET n = n + 1");
                assertThat(millrace.view("item").after(HEAD).get("1")).isPresent();
            }
            database.sql("DELETE FROM item WHERE id = 1");
            assertCopies(millrace, database, "item");

            eventually(() -> assertThat(events(millrace, "item")).isEqualTo(rows));
            assertThat(millrace.log().events("item/1").map(Event::data)).containsExactly(Json.NULL);
            assertThat(millrace.control("item").verify().found()).isZero();
            database.sql("UPDATE item SET n = 0");
            assertCopies(millrace, database, "item");
        }
    }

    private static int count(Http http, String condition) {
        return http.post("/sql?after=head&wait=1h", Map.of("sql", "SELECT count(*) FROM item WHERE " + condition))
                .ok()
                .at("/rows/0/0")
                .asInt();
    }
}
