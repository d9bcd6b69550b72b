package dev.millrace.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {
    private static final String EVENTS = """
            {"stream":"order-1","type":"Placed","id":"a","time":"2024-01-01T00:00:00.123456Z","data":{"note":"\\u0000😀\\ud800"},"metadata":{"by":"me"}}
            {"stream":"é/ #","type":"Bytes","dataBase64":"4P8ARKo="}
            {"stream":"order-1","type":"Paid","data":{"amount":0.1000000000000000000000000000000000000001}}
            {"stream":"é/ #","type":"Nothing"}
            """;
    private static final String ENTRIES = """
            {"key":"for ever","expiresAt":null,"document":{"tenant":"a"}}
            {"key":"for now","expiresAt":"2999-01-01T00:00:00Z","document":{"n":1.5}}
            """;

    private static Session source;

    @TempDir
    Path directory;

    private Path backup;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        source = new Session(directory, Session.ORDERS + Session.REQUESTS);
        source.pipe(EVENTS, "import", "-").ok();
        source.pipe(ENTRIES, "import", "-", "--collection", "requests").ok();
    }

    @AfterAll
    static void stop() {
        source.close();
    }

    @BeforeEach
    void backUp() {
        backup = directory.resolve("backup");
        assertThat(source.run("backup", backup.toString()).ok())
                .isEqualTo("Backed up 4 events, 1 view and 1 collection with 2 documents.\n");
    }

    @Test
    void aRestoreThatWasCutOffIsFinishedAndOtherDataIsRefused() throws IOException {
        try (var target = new Session(directory.resolve("target"), Session.REQUESTS)) {
            target.pipe(source.run("export").ok().lines().findFirst().orElseThrow(), "import", "-")
                    .ok();
            for (int run = 0; run < 2; run++) {
                assertThat(target.run("restore", backup.toString()).ok()).startsWith("Restored 4 events");
                assertThat(target.portableLog()).isEqualTo(source.portableLog());
            }
            assertThat(target.run("export", "--collection", "requests").ok().lines())
                    .containsExactlyInAnyOrderElementsOf(ENTRIES.lines().toList());
            assertThat(target.run("get", "orders", "order-1", "--wait", "60s").ok())
                    .contains("0.1000000000000000000000000000000000000001");

            target.pipe("{\"k\":\"for now\"}", "import", "-", "--collection", "requests", "--key", "{k}")
                    .ok();
            assertThat(target.run("restore", backup.toString()).failed(1)).contains("other data", "requests");
            target.run("append", "other", "T", "1").ok();
            assertThat(target.run("restore", backup.toString()).failed(1)).contains("other data", "log");
        }
    }

    @Test
    void aBadBackupOrAMissingCollectionIsRefusedBeforeAnythingIsWritten() throws IOException {
        try (var target = new Session(directory.resolve("target"), "")) {
            Supplier<String> restore =
                    () -> target.run("restore", backup.toString()).failed(1);
            assertThat(restore.get()).contains("lacks", "requests");
            edit("events.jsonl", text -> text.replace("Paid", "Pain"));
            assertThat(restore.get()).contains("events.jsonl does not match");
            Files.delete(backup.resolve("collection-requests.jsonl"));
            assertThat(restore.get()).contains("collection-requests.jsonl is missing");
            edit("manifest.json", text -> text.replace("\"format\":1", "\"format\":3"));
            assertThat(restore.get()).contains("format 3");
            edit("manifest.json", text -> "{\"format\":1}");
            assertThat(restore.get()).contains("manifest.json is damaged");
            Files.delete(backup.resolve("manifest.json"));
            assertThat(restore.get()).contains("cut off");
            assertThat(target.portableLog()).isEmpty();
            assertThat(target.run("status").ok()).contains("no views");

            target.pipe(source.run("export").ok(), "import", "-").ok();
            assertThat(target.portableLog()).hasSize(4).isEqualTo(source.portableLog());
        }
    }

    @Test
    void aPositionFromBeforeARestoreIsRefusedHoweverFarTheLogGrows() throws IOException {
        try (var target = new Session(directory.resolve("target"), Session.ORDERS + Session.REQUESTS)) {
            target.run("restore", backup.toString()).ok();
            target.run("append", "other", "T", "1").ok();
            target.run("append", "other", "T", "2").ok();

            assertThat(target.run("tail", "--after", "0000000000000005", "--limit", "1")
                            .failed(1))
                    .contains("0000000000000005", "restore");
        }
    }

    @Test
    void aBackupNeverOverwritesAnother() {
        assertThat(source.run("backup", backup.toString()).failed(1)).contains("not empty");
    }

    private void edit(String name, UnaryOperator<String> change) throws IOException {
        Files.writeString(backup.resolve(name), change.apply(Files.readString(backup.resolve(name))));
    }
}
