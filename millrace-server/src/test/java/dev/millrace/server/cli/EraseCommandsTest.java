package dev.millrace.server.cli;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.failure.Code;
import dev.millrace.server.config.Configuration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EraseCommandsTest {
    private static final String EVENTS = """
            {"stream":"order-1","type":"Placed","tags":["customer:zoe"],"data":{"customer":"zoe"},"metadata":{"by":"zoe"}}
            {"stream":"order-2","type":"Placed","data":{"customer":"bob"}}
            {"stream":"price-1","type":"Set","data":1}
            {"stream":"price-1","type":"Set","data":2}
            """;
    private static final String RETENTION = "retention: [{streams: price-, maxCount: 1}]\n";

    @TempDir
    Path directory;

    @Test
    void aLaterBackupHoldsNothingOfItAndAnOlderOneIsErasedAgain() throws IOException {
        String older = directory.resolve("older").toString();
        String later = directory.resolve("later").toString();
        String receipts;
        String exported;
        try (var source = new Session(directory.resolve("source"), Session.ORDERS + RETENTION)) {
            source.pipe(EVENTS, "import", "-").ok();
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> source.portableLog().size() == 3);
            source.run("backup", older).ok();
            source.run("append", "order-1", "Paid", "{\"amount\": 3}").ok();

            assertThat(source.run("erase", "--stream", "order-1").ok()).contains("Erased 2 events", "hidden");
            assertThat(source.run("status").ok()).contains("hidden", "the next purge");
            source.run("backup", later).ok();
            assertThat(Files.readString(Path.of(later, "events.jsonl")))
                    .doesNotContain("zoe")
                    .contains("\"erased\":true");
            assertThat(source.run("erase", "--tag", "Customer:zoe", "--wait").err())
                    .contains("No event");
            assertThat(source.run("erasures").ok()).contains("done").doesNotContain("hidden");
            assertThat(source.run("sites").ok()).contains("main", "price-");
            assertThat(source.run("sites", "--forget", "main").failed(1)).contains("this very one");
            assertThat(source.run("erase").failed(2)).contains("exactly one");
            receipts = source.run("erasures", "--json").ok();
            exported = source.run("export").ok();
        }
        try (var target = new Session(directory.resolve("of-later"), "")) {
            for (int run = 0; run < 2; run++) {
                target.run("restore", later).ok();
            }
            assertThat(withoutPositions(target.run("export").ok())).isEqualTo(withoutPositions(exported));
            target.write("all.yaml", "views: {all: {fold: '.'}}");
            assertThat(target.run("apply", "all.yaml").failed(1)).contains("history: partial");
        }
        try (var target = new Session(directory.resolve("of-export"), "")) {
            target.pipe(exported, "import", "-").ok();
            assertThat(target.run("export", "--stream", "order-1").ok().lines())
                    .hasSize(2)
                    .allMatch(line -> line.contains("\"erased\":true"));
        }
        try (var target = new Session(directory.resolve("of-older"), "")) {
            target.run("restore", older).ok();
            target.run("append", "order-1", "Placed", "{\"customer\": \"eve\"}").ok();
            target.write("cut.json", receipts.substring(0, 60));
            assertThat(target.run("erase", "--again", "cut.json").failed(1)).contains("Nothing was erased");
            target.write("receipts.json", receipts);
            assertThat(target.run("erase", "--again", "receipts.json", "--wait").ok())
                    .contains("Erased 1 event.", "No copy is left");
            assertThat(target.run("export").ok()).doesNotContain("zoe").contains("bob", "eve");
        }
    }

    @Test
    void erasingAgainReachesWhatRetentionHadDeletedBeforeTheErasure() throws IOException {
        String backup = directory.resolve("backup").toString();
        String receipts;
        try (var source = new Session(directory.resolve("source"), RETENTION)) {
            source.run("append", "price-1", "Set", "\"zoe\"").ok();
            source.run("append", "price-2", "Set", "\"eve\"", "--tag", "customer:eve")
                    .ok();
            source.run("append", "price-3", "Set", "\"bob\"", "--tag", "customer:bob")
                    .ok();
            source.run("backup", backup).ok();
            Stream.of("price-1", "price-2")
                    .forEach(stream -> source.run("append", stream, "Set", "0").ok());
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> source.portableLog().size() == 3);
            source.run("erase", "--stream", "price-1").ok();
            source.run("erase", "--tag", "customer:eve").ok();
            receipts = source.run("erasures", "--json").ok();
            assertThat(receipts).doesNotContain("customer:eve");
        }
        try (var target = new Session(directory.resolve("target"), RETENTION)) {
            target.run("restore", backup).ok();
            target.write("receipts.json", receipts);
            assertThat(target.run("erase", "--again", "receipts.json").ok()).contains("Erased 2 events");
            assertThat(target.run("export").ok()).doesNotContain("zoe", "eve").contains("bob");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--type Row", "--time {day}", "--id {n} --time {day}"})
    void importingTheFileAgainBringsNothingBack(String options) throws IOException {
        try (var session = new Session(directory, "")) {
            session.write("people.csv", "n,name,day\n1,zoe,2024-01-02\n2,bob,2024-01-03\n");
            String[] importing = ("import people.csv --stream person-{n} " + options).split(" ", -1);
            session.run(importing).ok();
            session.run("erase", "--stream", "person-1").ok();
            session.run(importing).ok();
            session.run(Stream.concat(Stream.of(importing), Stream.of("--numbers", "n", "--repeats", "skip"))
                            .toArray(String[]::new))
                    .ok();
            assertThat(session.portableLog()).hasSize(2).noneMatch(event -> event.contains("zoe"));
            assertThat(session.run("read", "person-1").ok()).contains("(erased)");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            retention: [{streams: a-}]                     | sets no limit
            retention: [{maxCount: 1}]                     | streams is missing
            retention: [{streams: 'a-*', maxCount: 1}]     | no wildcard
            retention: [{streams: a-, maxCount: 0}]        | from 1
            retention: [{streams: a-, maxAge: 7}]          | a duration
            retention: [{streams: '${P}', maxCount: 1}]    | blank
            retention: {streams: a-, maxCount: 1}          | a list
            erasure: {purgeEvry: 1h}                       | did you mean purgeEvery
            """)
    void aSlipInTheSettingsIsRefused(String yaml, String cause) throws IOException {
        Path file = Files.writeString(directory.resolve("millrace.yaml"), yaml);
        assertFails(Code.INVALID_CONFIGURATION, () -> Configuration.load(file, Map.of("P", "")))
                .contains(cause);
    }

    private static String withoutPositions(String export) {
        return export.replaceAll("\"position\":\"\\w*\",", "");
    }
}
