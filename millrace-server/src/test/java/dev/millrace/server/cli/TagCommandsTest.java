package dev.millrace.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.log.Criteria;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TagCommandsTest {
    private static Session session;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        session = new Session(directory, """
            views:
              students:
                tags: [school]
                keyByTag: "student:"
                fold: '.tags += $event.tags'
            """);
    }

    @AfterAll
    static void stop() {
        session.close();
    }

    @Test
    void anAppendCanDependOnWhatWasRead() {
        run("append seat-1 Taken {} --tag seat:1 --tag row:a,b --unless-tag seat:1")
                .ok();
        Session.Outcome read = run("read --tag seat:1 --tag row:a,b");
        String head = run("read --tag seat:1 --json").json().get("head").asText();

        assertThat(read.ok()).contains("seat-1", "Taken", "[\"seat:1\",\"row:a,b\"]");
        assertThat(read.err()).isEqualTo("Complete up to position " + head + ".\n");
        for (String unless : List.of(
                "--unless-tag seat:9 --unless-tag seat:1",
                "--unless-type Taken",
                "--unless [{\"tags\":[\"seat:1\",\"row:a,b\"]}]")) {
            assertThat(run("append seat-2 Taken {} " + unless).failed(1)).contains("condition");
        }
        assertThat(run("append seat-2 Taken {} --unless [{\"tag\":\"x\"}]").failed(1))
                .contains("tag is unknown");
        run("append seat-2 Noted {} --unless-tag seat:1 --unless-type Freed").ok();
        run("append seat-2 Freed {} --tag seat:1 --unless-tag seat:1 --after " + head)
                .ok();
        run("append seat-2 Freed {} --tag seat:1 --unless-tag seat:1 --after " + head)
                .failed(1);
        assertThat(run("export --streams seat-").ok()).hasLineCount(3);
    }

    @Test
    void readTailAndExportFilterByTag() {
        for (String stream : List.of("f-1", "f-2", "f-1", "f-1")) {
            run("append " + stream + " Found {} --tag found").ok();
        }
        run("append f-1 Other {}").ok();

        assertThat(run("export --tag found").ok()).hasLineCount(4).doesNotContain("Other");
        assertThat(run("tail --tag found --last 1 --limit 1").ok()).contains("f-1  2  Found  [\"found\"]");
        JsonNode first = run("read f-1 --tag found --limit 2 --json").json();
        JsonNode rest = run("read f-1 --tag found --json --after "
                        + first.get("head").asText())
                .json();
        assertThat(first.get("events").findValuesAsText("version")).containsExactly("0", "1");
        assertThat(first.get("end").asBoolean()).isFalse();
        assertThat(rest.get("events").findValuesAsText("version")).containsExactly("2");
        assertThat(run("read --types Found --limit 3").err()).contains("There is more: use --after");
    }

    @Test
    void aViewGoesByTagsAndIsReadAsItWas() {
        String first = run("append c-1 T {} --tag school --tag student:ada --json")
                .json()
                .get("position")
                .asText();
        run("append c-2 T {} --tag student:ada --tag elsewhere").ok();
        run("append c-3 T {} --tag student:bo --tag student:ada --tag school").ok();

        assertThat(run("get students ada --wait 2m").ok())
                .contains("student:bo")
                .doesNotContain("elsewhere");
        assertThat(run("get students ada --as-of " + first).ok())
                .contains("school")
                .doesNotContain("student:bo");
        assertThat(run("get students bo --as-of 2020-01-01T00:00:00+01:00").failed(1))
                .contains("had no document");
    }

    @Test
    void anImportMakesTagsOfColumnsAndAsksWhenOnlyTheyChange() throws IOException {
        session.write("seats.csv", "Student,Course\nada,7\nbo,7\n");
        Imports imports = Imports.intoANewStream(session);

        imports.run("seats.csv --tag pupil:{student} --tag course:{course}").ok();
        assertThat(imports.events())
                .extracting(event -> event.get("tags").toString())
                .containsExactly("[\"pupil:ada\",\"course:7\"]", "[\"pupil:bo\",\"course:7\"]");
        assertThat(imports.run("seats.csv --tag course:{course} --tag pupil:{student}")
                        .ok())
                .contains("2 already present");
        assertThat(imports.asks("seats.csv --tag pupil:{student}")).contains("other options");
        assertThat(imports.asks("seats.csv")).contains("other options");
        assertThat(imports.run("seats.csv --repeats skip").ok()).contains("in another form");
        assertThat(imports.asks("seats.csv --tag {teacher}")).contains("teacher");
    }

    @Test
    void anEventWithAKnownIdIsARepeatOnlyWithEqualTags() {
        String event = "{\"stream\":\"known\",\"id\":\"e\",\"type\":\"T\",\"tags\":%s}";
        session.pipe(event.formatted("[\"a\",\"b\"]"), "import", "-").ok();

        assertThat(session.pipe(event.formatted("[\"b\",\"a\"]"), "import", "-").ok())
                .contains("1 already present");
        assertThat(session.pipe(event.formatted("[\"a\"]"), "import", "-").failed(1))
                .contains("tags", "Nothing was written");
        assertThat(session.pipe(event.formatted("\"a\""), "import", "-").failed(1))
                .contains("array of strings");
    }

    @Test
    void tagsSurviveABackupAlsoWhereTheyAloneWouldOverfillAnAppend(@TempDir Path directory) throws IOException {
        List<String> most =
                IntStream.range(0, 32).mapToObj(n -> n + "x".repeat(510)).toList();
        for (int n = 0; n < 2; n++) {
            session.server
                    .millrace()
                    .log()
                    .append(
                            "heavy",
                            Expected.any(),
                            Collections.nCopies(
                                    140, NewEvent.of("T", n).withTags(most).withTags("$command:" + n)));
        }
        Path backup = directory.resolve("backup");
        session.run("backup", backup.toString()).ok();

        assertThat(Files.readString(backup.resolve("manifest.json"))).contains("\"format\":2");
        try (var target = new Session(directory.resolve("target"), "")) {
            target.run("restore", backup.toString()).ok();
            assertThat(target.portableLog()).isEqualTo(session.portableLog());
            assertThat(target.server
                            .millrace()
                            .log()
                            .query(Criteria.tag("$command:1"), Position.START, 200)
                            .events())
                    .hasSize(140);
        }
    }

    private static Session.Outcome run(String command) {
        return session.run(command.split(" ", -1));
    }
}
