package dev.millrace.acceptance.source;

import static dev.millrace.acceptance.Eventually.eventually;
import static dev.millrace.acceptance.source.Following.HEAD;
import static dev.millrace.acceptance.source.Following.assertCopies;
import static dev.millrace.acceptance.source.Following.documents;
import static dev.millrace.acceptance.source.Following.following;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Millrace;
import dev.millrace.acceptance.Follow;
import dev.millrace.acceptance.StoredBytes;
import dev.millrace.failure.Code;
import dev.millrace.index.Hits;
import dev.millrace.index.Search;
import dev.millrace.json.Json;
import dev.millrace.log.AsOf;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.query.Field;
import dev.millrace.source.Keep;
import dev.millrace.source.SourceStatus;
import dev.millrace.testsupport.PostgresServer;
import dev.millrace.testsupport.Project;
import dev.millrace.view.After;
import dev.millrace.view.Part;
import dev.millrace.view.Problem;
import dev.millrace.view.Verification;
import dev.millrace.view.View;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading and operating views with a source. */
class SourceViewsTest {
    @AutoClose
    private static final PostgresServer SERVER = PostgresServer.logical();

    @AutoClose
    private final Database database = Database.on(SERVER);

    @TempDir
    Path data;

    record Item(int id, String name) {}

    record Label(String text) {}

    private static final View<Label> LABELS = View.of("labels", Label.class)
            .source("item")
            .map(Item.class, item -> item.name().isEmpty() ? null : new Label(item.name()))
            .field(Field.text("text"))
            .searchable();

    @BeforeEach
    void createTable() {
        database.sql(
                "CREATE TABLE item (id int PRIMARY KEY, name text); INSERT INTO item VALUES (1, 'kettle'), (2, 'pot')");
    }

    @Test
    void aSearchAfterTheHeadNeverMissesACommit() {
        try (Millrace millrace =
                following(data, database.source("item")).view(LABELS).start()) {
            for (int i = 0; i < Project.size(100, 5_000); i++) {
                database.sql("SET LOCAL synchronous_commit = " + (i % 2 == 0) + "; UPDATE item SET name = 'word" + i
                        + "' WHERE id = 1");
                assertThat(millrace.view(LABELS).after(HEAD).search("word" + i).total())
                        .as("try %d", i)
                        .isOne();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"away", "*"})
    void aCommitThatWaitsForAStandbyIsReadOnlyOnceItIsVisibleAndIsNotReleasedByMillrace(String standbys)
            throws Exception {
        try (Millrace millrace = following(data, database.source("item")).start();
                Database writer = new Database(database.address)) {
            assertCopies(millrace, database, "item");
            CompletableFuture<?> commit;
            try {
                SERVER.set("synchronous_standby_names", standbys);
                // The checkpointer is what turns the wait on.
                SERVER.sql("CHECKPOINT");
                commit = CompletableFuture.runAsync(() -> writer.sql("UPDATE item SET name = 'late' WHERE id = 1"));
                eventually(() -> assertThat(millrace.sources().get(0).error()).contains("synchronous standby"));
                assertThatThrownBy(() -> millrace.view("item")
                                .after(After.HEAD.waitingUpTo(Duration.ofMillis(50)))
                                .get("1"))
                        .hasFieldOrPropertyWithValue("code", Code.NOT_CAUGHT_UP);
                assertThat(commit).isNotDone();
            } finally {
                SERVER.set("synchronous_standby_names", "");
            }
            commit.get();
            assertThat(documents(millrace, "item").get("1").get("name").asText())
                    .isEqualTo("late");
        }
    }

    @Test
    void aTransactionThatWasOpenAtTheStartIsNotMissed() {
        try (Database other = new Database(database.address)) {
            other.sql("BEGIN; INSERT INTO item VALUES (3, 'early')");
            try (Millrace millrace = following(data, database.source("item")).start()) {
                eventually(() -> assertThat(millrace.sources().get(0).error()).contains("transactions that were open"));
                other.sql("COMMIT");
                assertThat(documents(millrace, "item")).containsKey("3");
            }
        }
    }

    @Test
    void theServerHearsFromMillraceWhileASlowReadGoesOn() {
        database.sql(Following.probe("pg_advisory_xact_lock_shared(1) IS NOT NULL"))
                .sql("SELECT pg_advisory_lock(1)");
        try (Millrace millrace =
                following(data, database.source("item").where("probe(id)")).start()) {
            SERVER.awaitTrue("""
EXISTS (SELECT FROM pg_stat_activity a, pg_stat_replication r
  WHERE a.wait_event = 'advisory' AND r.reply_time > a.query_start + interval '1 second')""");
            database.sql("SELECT pg_advisory_unlock(1)");
            assertCopies(millrace, database, "item");
        }
    }

    @Test
    void aMapMayLeaveARowOutAndAKeyThatItFailsOnRecoversWithItsRow() {
        try (Millrace millrace =
                following(data, database.source("item")).view(LABELS).start()) {
            database.sql("UPDATE item SET name = CASE id WHEN 1 THEN '' END");
            assertThat(documents(millrace, "labels")).isEmpty();
            assertThat(millrace.control("labels").problems(10))
                    .extracting(Problem::key)
                    .containsExactly("2");

            database.sql("UPDATE item SET name = 'pan' WHERE id = 2");
            assertThat(millrace.view(LABELS).after(HEAD).get("2")).contains(new Label("pan"));
            assertThat(millrace.view(LABELS)
                            .asOf(AsOf.position(millrace.log().head()))
                            .get("2"))
                    .contains(new Label("pan"));
            assertThat(millrace.control("labels").history("2", 1))
                    .extracting(event -> event.stream().value())
                    .containsExactly("item/2");
            assertThat(millrace.control("labels").verify().found()).isZero();
        }
    }

    @Test
    void aRowThatCannotBeTakenIsAProblemUntilItChanges() {
        database.sql(
                "CREATE TABLE page (id text PRIMARY KEY, body text); INSERT INTO page VALUES ('big', repeat('x', 3000000)), (E'a\\nb', ''), ('', ''), ('fine', '')");
        try (Millrace millrace = following(data, database.source("page")).start()) {
            assertThat(documents(millrace, "page")).containsOnlyKeys("fine");
            assertThat(millrace.control("page").problems(10))
                    .hasSize(3)
                    .anyMatch(problem -> problem.message().contains("over 1 MiB"));
            assertThat(millrace.sourceControl("page").rescan().problems()).isEqualTo(3);
            assertThat(millrace.control("page").verify().found()).isZero();

            database.sql("UPDATE page SET body = ''; DELETE FROM page WHERE length(id) < 4 AND id <> 'big'");
            assertCopies(millrace, database, "page");
            assertThat(millrace.control("page").problems(10)).isEmpty();
            assertThat(millrace.sources().get(0).problems()).isZero();
        }
    }

    @Test
    void anUnchangedRowAppendsNothingAndWithKeepAllAnyViewGetsTheChanges() {
        try (Millrace millrace = following(data, database.source("item").keep(Keep.ALL))
                .view(View.of("all", Json.class).latest())
                .start()) {
            assertCopies(millrace, database, "item");
            Position head = millrace.log().head();
            database.sql("UPDATE item SET name = name; INSERT INTO item VALUES (3, ''); DELETE FROM item WHERE id = 3");
            millrace.sourceControl("item").rescan();
            assertCopies(millrace, database, "item");
            assertThat(millrace.log().head()).isEqualTo(head);

            database.sql("DELETE FROM item WHERE id = 1");
            assertCopies(millrace, database, "item");
            assertThat(millrace.log().events("item/1").map(Event::type)).containsExactly("RowWritten", "RowDeleted");
            assertThat(documents(millrace, "all")).containsOnlyKeys("item/2");
        }
    }

    @Test
    void aPausedSourceTakesNothingInAndVerifyShowsWhatItLacks() {
        try (Millrace millrace = following(data, database.source("item")).start()) {
            assertCopies(millrace, database, "item");
            assertThat(millrace.sourceControl("item").pause().state()).isEqualTo(SourceStatus.State.PAUSED);
            assertCopies(millrace, database, "item");
            database.sql(
                    "UPDATE item SET name = 'new' WHERE id = 1; DELETE FROM item WHERE id = 2; INSERT INTO item VALUES (3, '')");

            assertThatThrownBy(() -> millrace.view("item")
                            .after(After.HEAD.waitingUpTo(Duration.ofMillis(200)))
                            .get("1"))
                    .hasMessageContaining("paused");
            assertThat(millrace.control("item").verify().differences())
                    .containsExactly(
                            new Verification.Difference("1", Verification.Copy.LOG, Verification.Kind.DIFFERENT),
                            new Verification.Difference("2", Verification.Copy.LOG, Verification.Kind.EXTRA),
                            new Verification.Difference("3", Verification.Copy.LOG, Verification.Kind.MISSING));

            millrace.sourceControl("item").resume();
            assertCopies(millrace, database, "item");
        }
    }

    @Test
    void aRowIsErasedOnlyOnceItHasBeenDeleted() {
        try (Millrace millrace =
                following(data, database.source("item").keep(Keep.ALL)).start()) {
            assertCopies(millrace, database, "item");
            assertThatThrownBy(() -> millrace.erasures().eraseStream("item/1")).hasMessageContaining("delete the row");

            database.sql("DELETE FROM item WHERE id = 1");
            millrace.erasures().eraseStream("item/1");
            assertCopies(millrace, database, "item");
            assertThat(millrace.log().events("item/1")).hasSize(2).allMatch(Event::erased);

            database.sql("INSERT INTO item VALUES (1, 'again')");
            assertCopies(millrace, database, "item");
            assertThat(millrace.control("item").verify().found()).isZero();
        }
    }

    @Test
    void repairTakesInWhatTheFeedCouldNotSee() {
        database.sql("CREATE TABLE shown (id int); INSERT INTO shown VALUES (1)")
                .sql(Following.probe("n IN (SELECT id FROM shown)"));
        try (Millrace millrace =
                following(data, database.source("item").where("probe(id)")).start()) {
            assertThat(documents(millrace, "item")).containsOnlyKeys("1");
            database.sql("UPDATE shown SET id = 2");

            Verification result = millrace.control("item").repair();

            assertThat(result.found()).isEqualTo(2);
            assertThat(result.repaired()).isTrue();
            assertThat(documents(millrace, "item")).containsOnlyKeys("2");
        }
    }

    @Test
    void aRowForWhichWhereFailsIsAProblemAndStopsNoOther() {
        database.sql(
                "CREATE TABLE part (id int PRIMARY KEY, n int); INSERT INTO part SELECT i, i % 40 FROM generate_series(1, 100) i");
        try (Millrace millrace = following(
                        data, database.source("item"), database.source("part").where("10 / n >= 0"))
                .start()) {
            assertThat(documents(millrace, "part")).hasSize(98);
            assertThat(millrace.control("part").problems(10))
                    .extracting(Problem::key)
                    .containsExactlyInAnyOrder("40", "80");

            database.sql("UPDATE part SET n = 1 - sign(n) WHERE id IN (7, 40); UPDATE part SET n = 5 WHERE id = 8");

            assertCopies(millrace, database, "item");
            assertThat(documents(millrace, "part"))
                    .isEqualTo(database.documents("SELECT id, to_jsonb(t) FROM part t WHERE n > 0"));
            assertThat(millrace.control("part").problems(10))
                    .extracting(Problem::key)
                    .containsExactlyInAnyOrder("7", "80");
            assertThat(millrace.control("part").verify().found()).isZero();
        }
    }

    @Test
    void anErasedRowAlsoLeavesTheRowsThatIncludedIt() throws IOException {
        database.sql("""
                CREATE TABLE sale (id int PRIMARY KEY, item_id int REFERENCES item ON DELETE SET NULL, note text);
                UPDATE item SET name = 'zqxjkvw' WHERE id = 1; INSERT INTO sale VALUES (1, 1, 'wvkjxqz'), (2, 2, 'kqzwjvx')""");
        try (Millrace millrace = following(data, database.source("item"))
                .source(database.source("sale").include("item"))
                .view(View.of("sale", Json.class)
                        .source("sale")
                        .field(Field.keyword("item.name"))
                        .searchable())
                .start()) {
            assertThat(millrace.view("sale").after(HEAD).search("").total()).isEqualTo(2);
            millrace.control("sale").pause(Part.GRID);
            database.sql("DELETE FROM item WHERE id = 1");

            String id = millrace.erasures().eraseStream("item/1").id();
            millrace.erasures().purge();

            assertThat(millrace.erasures().find(id).orElseThrow().waitingFor())
                    .singleElement()
                    .asString()
                    .contains("sale/");
            millrace.control("sale").resume(Part.GRID);
            millrace.erasures().await(id, Duration.ofMinutes(2));
            assertThat(StoredBytes.filesWith(data, "zqxjkvw")).isEmpty();
            assertThat(StoredBytes.filesWith(data, "wvkjxqz")).isNotEmpty();

            database.sql("UPDATE sale SET note = NULL WHERE id = 1");
            id = millrace.erasures().eraseStream("sale/").id();
            assertThat(millrace.erasures().find(id).orElseThrow().sources()).contains("sale");
            millrace.erasures().purge();
            millrace.erasures().await(id, Duration.ofMinutes(2));
            assertThat(StoredBytes.filesWith(data, "wvkjxqz")).isEmpty();
            assertThat(StoredBytes.filesWith(data, "kqzwjvx")).isNotEmpty();
            assertThat(millrace.control("sale").verify().found()).isZero();
        }
    }

    @Test
    void aFieldThatTheRowsLackIsRefusedUnlessItsColumnWentLater() {
        database.sql(
                "ALTER TABLE item ADD more jsonb; CREATE TABLE sale (id int PRIMARY KEY, item_id int REFERENCES item)");
        Millrace.Builder builder =
                Millrace.builder().data(data).source(database.source("sale").include("item"));
        View<Json> sales = View.of("sales", Json.class)
                .source("sale")
                .field(Field.text("item.name"))
                .field(Field.keyword("item.more.colour"));
        try (Millrace millrace = builder.view(sales).start()) {
            assertThatThrownBy(() -> millrace.apply(sales.version(2).field(Field.number("itemid"))))
                    .hasMessageContainingAll("itemid", "did you mean item_id?");
            assertThatThrownBy(() -> millrace.apply(sales.version(2).field(Field.text("item.name.first"))))
                    .hasMessageContaining("no such column");
        }
        database.sql("ALTER TABLE item DROP name; INSERT INTO sale VALUES (1, 1)");
        try (Millrace millrace = Millrace.builder()
                .data(data)
                .source(database.source("sale").include("item"))
                .view(sales)
                .start()) {
            assertThat(documents(millrace, "sales")).containsOnlyKeys("1");
        }
    }

    @Test
    void aLiveSearchFollowsCommitsAndIsStaleWhileTheSourceIsPaused() {
        try (Millrace millrace = Millrace.builder()
                        .data(data)
                        .source(database.source("item"))
                        .view(LABELS)
                        .start();
                var live = Follow.of(millrace.view(LABELS).after(HEAD).live(Search.of("kettle")))) {
            assertThat(live.current().total()).isOne();
            database.sql("INSERT INTO item VALUES (3, 'red kettle')");
            live.shows(Hits::total, 2L);

            millrace.sourceControl("item").pause();
            live.staleFor("source item is paused");
            database.sql("DELETE FROM item");
            millrace.sourceControl("item").resume();
            live.shows(Hits::total, 0L);
        }
    }
}
