package dev.millrace.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.server.cli.base.TerminalText;
import dev.millrace.testsupport.Project;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A file is read whole, and in one way, before anything is written. */
class ImportChecksTest {
    private static Session session;

    private final Imports imports = Imports.intoANewStream(session);

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        session = new Session(directory, "collections:\n  users: {}\n  refused: {}\n");
    }

    @AfterAll
    static void stop() {
        session.close();
    }

    @Test
    void aBadNumberWritesNothingSoTheAdviceIsSafeToFollow() {
        assertThat(imports.asks("bad-number.csv --numbers amount")).contains("line 4", "out of --numbers");
        imports.run("bad-number.csv").ok();
        assertThat(imports.each("amount")).containsExactly("2.00", "3.50", "n/a");
    }

    @Test
    void aFieldWithoutBracesIsRefusedAsIdTimeOrKey() {
        assertThat(imports.asks("sales.csv --id item")).contains("write '{item}'");
        assertThat(imports.asks("sales.csv --time Date")).contains("write '{Date}'");
        assertThat(session.run("import", Imports.sample("sales.csv"), "--collection", "refused", "--key", "item")
                        .failed(1))
                .contains("write '{item}'", "Nothing was written");
    }

    @Test
    void aFileWithoutAHeaderNeedsItsColumnsNamed() {
        assertThat(imports.asks("no-header.csv")).contains("line 1", "--columns");
        assertThat(imports.asks("no-header.csv --numbers amount")).contains("--columns");
        imports.run("no-header.csv --columns date,item,amount").ok();
        assertThat(imports.each("item")).containsExactly("tea", "coffee", "bun");
    }

    @Test
    void aHeaderIsNeverARecordBecauseColumnsAreNamed() {
        assertThat(imports.asks("sales.csv --columns day,what,price")).contains("looks like a header");
        imports.run("sales.csv --columns Date,Item,Amount").ok();
        assertThat(imports.each("Item")).containsExactly("tea", "coffee");
    }

    @ParameterizedTest
    @CsvSource({"short-rows.csv, line 2", "some-short-rows.csv, line 3"})
    void aShortRowIsRefusedByItsLine(String file, String line) {
        assertThat(imports.asks(file)).contains(line + ": the row has 2 cells and the header has 3");
    }

    @Test
    void aColumnWithoutAHeadingIsNamedByItsPlace() {
        assertThat(imports.run("blank-heading.csv").ok()).contains("column1");
        assertThat(imports.each("column1")).containsExactly("0", "1", "2");
    }

    @Test
    void aLaterNumberSettlesTheDecimalMarkOfAnEarlierOne() {
        imports.run("mixed-decimals.tsv --numbers amount").ok();
        assertThat(imports.each("amount")).containsExactly("1234", "2500.50");
    }

    @Test
    void aLaterDateSettlesTheOrderOfAnEarlierOneOnStandardInputToo() {
        session.pipe("at\n01/05/2024\n01/25/2024\n", "import", "-", "--stream", imports.stream(), "--time", "{at}")
                .ok();
        assertThat(imports.events())
                .extracting(event -> event.get("time").asText())
                .containsExactly("2024-01-05T00:00:00Z", "2024-01-25T00:00:00Z");
    }

    @ParameterizedTest
    @CsvSource({"two-sources.jsonl, cetime-x", "two-sources-other-data.jsonl, ce2-x"})
    void aCloudEventIsKnownByItsSourceAndId(String file, String stream) throws IOException {
        assertThat(session.run("import", Imports.sample(file)).ok()).isEqualTo("Imported 2 events.\n");
        assertThat(new Imports(session, stream).events())
                .extracting(event -> event.get("metadata").get("source").asText())
                .containsExactly("/till/a", "/till/b");
        for (String line : Files.readAllLines(Path.of(Imports.sample(file)))) {
            assertThat(session.pipe(line, "import", "-").ok()).startsWith("Imported 0 events; 1 already present");
            assertThat(session.pipe(line.replace("/till/", "/shop/"), "import", "-")
                            .ok())
                    .startsWith("Imported 1 event.");
        }
    }

    @Test
    void mongoDbsIdBecomesTheKey() {
        String file = Imports.sample("mongoexport.jsonl");
        assertThat(session.run("import", file, "--collection", "users", "--key", "{#}")
                        .failed(1))
                .contains("{_id.$oid}");
        session.run("import", file, "--collection", "users", "--key", "{_id.$oid}")
                .ok();
        assertThat(session.run("export", "--collection", "users").ok())
                .hasLineCount(1)
                .contains("\"key\":\"64a000000000000000000001\"", "2024-05-01T09:00:00.000-0700");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"key\":\"b\",\"document\":{\"n\":1e9999}}",
                "{\"key\":\"b\",\"document\":{},\"ttl\":\"soon\"}",
                "{\"key\":\"b\",\"document\":{},\"expiresAt\":\"soon\"}"
            })
    void aDocumentThatTheServerWouldRefuseIsFoundFirst(String entry) {
        String file = "{\"key\":\"a\",\"document\":{}}\n" + entry;
        assertThat(session.pipe(file, "import", "-", "--collection", "refused").failed(1))
                .contains("line 2", "Nothing was written");
        assertThat(session.run("export", "--collection", "refused").ok()).isEmpty();
    }

    @Test
    void aDryRunShowsAndAsksWhatTheImportWouldAndWritesNothing() {
        assertThat(imports.run("sales.csv --numbers amount --dry-run").ok())
                .startsWith("Would import 2 events.\n")
                .contains("\"data\":{\"date\":\"2024-05-01\",\"item\":\"tea\",\"amount\":2.00}");
        assertThat(imports.events()).isEmpty();

        imports.run("sales.csv").ok();
        assertThat(imports.asks("sales-next-day.csv --dry-run")).contains("--repeats");
        JsonNode answer = imports.run("sales-next-day.csv --dry-run --repeats skip --json")
                .json();
        assertThat(answer.get("present").asLong()).isOne();
        assertThat(answer.get("sample")).singleElement().asString().contains("bun");
        assertThat(imports.events()).hasSize(2);
    }

    @Test
    void aLargePipeIsCheckedInASmallHeapAndLeavesNoFileBehind(@TempDir Path directory) throws Exception {
        int rows = Project.size(200_000, 5_000_000);
        Path file = directory.resolve("large.csv");
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write("n,at,note\n");
            for (int n = 0; n < rows; n++) {
                out.write(n + ",2024-05-01," + "x".repeat(150) + "\n");
            }
        }
        Path scratch = Files.createDirectory(directory.resolve("scratch"));
        var command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx32m",
                        "-XX:+UseSerialGC",
                        "-Djava.io.tmpdir=" + scratch,
                        Main.class.getName(),
                        "import",
                        "-",
                        "--stream=large-{n}",
                        "--time={at}",
                        "--dry-run",
                        "--url=" + session.server.url())
                .redirectInput(file.toFile())
                .redirectErrorStream(true);
        command.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        Process process = command.start();

        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
                .contains("Would import " + TerminalText.count(rows, "event"));
        assertThat(process.waitFor()).isZero();
        assertThat(scratch).isEmptyDirectory();
    }
}
