package dev.millrace.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.internal.http.ApiClient;
import dev.millrace.internal.http.ClientSettings;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.server.importer.EventTemplates;
import dev.millrace.server.importer.ImportSummary;
import dev.millrace.server.importer.Importer;
import dev.millrace.server.importer.dedup.Repeats;
import dev.millrace.server.importer.parse.FileOptions;
import dev.millrace.server.importer.parse.ImportFile;
import dev.millrace.server.importer.parse.Template;
import dev.millrace.testsupport.FaultProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an import does about the imports before it. */
class ImportRepeatsTest {
    private static Session session;

    private final Imports imports = Imports.intoANewStream(session);

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        session = new Session(directory, "name: repeats");
    }

    @AfterAll
    static void stop() {
        session.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sales.csv                              | sales.csv --numbers amount
            sales.csv --numbers amount             | sales.csv
            sales.csv                              | sales.csv --type Sold
            sales.csv                              | sales.csv --time {date}
            sales.csv --time {date}                | sales.csv
            sales.csv                              | sales.csv --id {item}
            sales.csv --id {item}                  | sales.csv
            sales.csv --id {item}                  | sales.csv --id {date}
            sales.csv --id {item}                  | sales.csv --id {item} --numbers amount
            sales.csv --id {item}                  | sales.csv --id {item} --time {date}
            days.csv --time {date} --dates mdy     | days.csv --time {date} --dates dmy
            days.csv --time {date} --dates mdy     | days.csv
            days.csv                               | days.csv --time {date} --dates mdy
            mixed-decimals.tsv                     | mixed-decimals.tsv --numbers amount
            sales.csv                              | sales-new-column.csv
            sales.csv                              | sales-saved-again.csv
            """)
    void theSameRowsInAnotherFormAreAskedAboutAndCanBeSkipped(String first, String second) {
        imports.run(first).ok();
        assertThat(imports.asks(second)).contains("line 2", "--repeats skip");
        assertThat(imports.run(second + " --repeats skip").ok()).startsWith("Imported 0 events; 2 already present");
        assertThat(imports.run(first).ok()).startsWith("Imported 0 events");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "date,item,amount,note\n2024-05-01,tea,2.00,hot\n",
                "date,item\n2024-05-01,tea\n",
                "day,product,price\n2024-05-01,tea,2.00\n",
                "date;item;amount\n01.05.2024;tea;2,00\n",
                "amount,date,item\n2,5/1/2024,Tea\n",
                ",date,item,amount\n0,2024-05-01,tea,2.0\n"
            })
    void aRowIsRecognisedAfterItsFileWasEditedOrSavedAgain(String edited) throws IOException {
        imports.run("sales.csv").ok();
        session.write("edited.csv", edited);
        assertThat(imports.asks("edited.csv")).contains("written at 2", "--repeats");
    }

    @Test
    void groupedDigitsAndDecomposedAccentsDoNotHideARow() throws IOException {
        imports.run(file("plain", "1234.5", "zoë")).ok();
        assertThat(imports.asks(file("typeset", "1 234.50", "zoe\u0308"))).contains("2 records");
    }

    @Test
    void otherOptionsCanBeMeantAndThenRepeatSafely() {
        imports.run("sales.csv").ok();
        for (String options : List.of(" --repeats add", " --repeats add", "")) {
            imports.run("sales.csv --time {date}" + options).ok();
            assertThat(imports.events()).hasSize(4);
        }
    }

    @Test
    void wholeEventsAreRecognisedUnderAnotherType() {
        for (boolean retypedFirst : List.of(true, false)) {
            String event = "{\"stream\":\"whole-" + retypedFirst + "\",\"type\":\"A\",\"data\":1}";
            String[] plain = {"import", "-"};
            String[] retyped = {"import", "-", "--type", "B"};
            session.pipe(event, retypedFirst ? retyped : plain).ok();
            assertThat(session.pipe(event, retypedFirst ? plain : retyped).failed(1))
                    .contains("--repeats");
        }
    }

    @ParameterizedTest
    @CsvSource({"add, '', tea coffee coffee bun", "skip, '', tea coffee bun", "add, {item}, tea coffee coffee bun"})
    void anOverlapIsAskedAboutOnce(String answer, String suffix, String items) {
        String stream = " --stream " + imports.stream() + suffix;
        imports.run("sales.csv" + stream).ok();
        assertThat(imports.asks("sales-next-day.csv" + stream))
                .contains("line 2", "the import of 2 records at 2", "--repeats skip", "--repeats add");
        for (String options : List.of(" --repeats " + answer, " --repeats " + answer, "")) {
            imports.run("sales-next-day.csv" + stream + options).ok();
            assertThat(imports.each("item")).containsExactly(items.split(" ", -1));
        }
    }

    @Test
    void theSameFileIsAddedAgainOnlyUnderAnotherName() throws IOException {
        String monday = file("monday", "tea");
        imports.run(monday).ok();
        assertThat(imports.run(monday + " --repeats add").ok())
                .startsWith("Imported 0 events")
                .contains("another file name");
        assertThat(imports.run(file("tuesday", "tea") + " --repeats add").ok()).isEqualTo("Imported 1 event.\n");
    }

    @Test
    void repeatsThatWereAddedCountInLaterFiles() throws IOException {
        imports.run(file("monday", "tea", "coffee")).ok();
        imports.run(file("tuesday", "coffee", "bun") + " --repeats add").ok();
        assertThat(imports.run(file("week", "tea", "coffee", "coffee", "bun")).ok())
                .startsWith("Imported 0 events");
        assertThat(imports.run(file("tuesday", "coffee", "bun", "coffee")).ok()).startsWith("Imported 1 event;");
    }

    @Test
    void aStateThatComesBackIsAskedAbout() {
        imports.run("door-1.csv").ok();
        imports.run("door-2.csv").ok();
        assertThat(imports.run("door-1.csv").ok()).startsWith("Imported 0 events");
        assertThat(imports.asks("door-3.csv")).contains("the import of 1 record at 2", "--repeats add");
        for (int run = 0; run < 2; run++) {
            imports.run("door-3.csv --repeats add").ok();
            assertThat(imports.each("state")).containsExactly("locked", "open", "locked");
        }
    }

    @Test
    void aStateThatComesBackUnderTheSameFileNameIsAskedAbout() throws IOException {
        imports.run(file("today", "locked")).ok();
        imports.run(file("today", "open")).ok();
        String today = file("today", "locked");
        Files.setLastModifiedTime(
                session.directory.resolve(today), FileTime.from(Instant.now().plusSeconds(60)));
        assertThat(imports.asks(today)).contains("--repeats add");
        imports.run(today + " --repeats add").ok();
        assertThat(imports.each("item")).containsExactly("locked", "open", "locked");
    }

    @Test
    void aRowThatIsOlderThanItsStreamIsNoted() {
        imports.run("states.csv --time {at}").ok();
        assertThat(imports.run("states-grown.csv --time {at}").ok()).contains("Time ran backwards", "line 3");
        assertThat(imports.each("state")).containsExactly("new", "paid", "held");
    }

    @Test
    void aFileThatHoldsAllOfEarlierOnesAddsWhatIsNewWithoutAsking() throws IOException {
        imports.run(file("first", "a", "a", "b")).ok();
        imports.run(file("sorted", "b", "a", "a")).ok();
        imports.run(file("unrelated", "x")).ok();
        imports.run(file("grown", "c", "a", "b", "a", "a")).ok();
        imports.run(file("joined", "d", "x", "a", "a", "a", "b", "c")).ok();
        imports.run("first.csv").ok();
        assertThat(imports.each("item")).containsExactly("a", "a", "b", "x", "c", "a", "d");
    }

    @Test
    void manyStreamsAreComparedWhetherTheLogIsShortOrLong() throws IOException {
        String stream = " --stream " + imports.stream() + "{item}";
        imports.run(file("many", numbers(0, 60)) + stream).ok();
        assertThat(imports.asks(file("part", numbers(1, 70)) + stream)).contains("59 records");
        Imports.intoANewStream(session).run(file("long", numbers(0, 4_200))).ok();
        assertThat(imports.run(file("more", numbers(0, 70)) + stream).ok()).startsWith("Imported 10 events; 60");
        assertThat(imports.run("more.csv" + stream).ok()).startsWith("Imported 0 events; 70");
    }

    @ParameterizedTest
    @CsvSource({"skip, 1501", "add, 1502"})
    void anImportThatWasCutOffIsFinishedWithoutAsking(String answer, int events) throws IOException {
        imports.run(file("before", "0", "x")).ok();
        Path file = session.directory.resolve(file("cut", numbers(0, 1_500)));
        Importer importer = importer(session.server.url(), Repeats.valueOf(answer.toUpperCase(Locale.ROOT)));
        try (ImportFile input = ImportFile.of(file)) {
            assertThatThrownBy(() -> importer.run(input, whenWriting(1_500, () -> {
                        throw new IllegalStateException("killed");
                    })))
                    .hasMessage("killed");
        }
        assertThat(imports.events()).hasSize(1_002);

        imports.run("cut.csv").ok();
        assertThat(imports.events()).hasSize(events);
    }

    @Test
    void lostRepliesAreRetriedAndNothingIsStoredTwice() throws IOException {
        String[] items = numbers(0, 2_500);
        try (var proxy = FaultProxy.before(session.server.url());
                ImportFile input = ImportFile.of(session.directory.resolve(file("lost", items)))) {
            var mending = CompletableFuture.runAsync(() -> {
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> imports.events().size() == 2_000);
                proxy.set(FaultProxy.Mode.PASS);
            });
            importer(proxy.reroute(session.server.url()), null)
                    .run(input, whenWriting(items.length, () -> proxy.set(FaultProxy.Mode.LOSE_REPLIES)));
            mending.join();
        }
        assertThat(imports.each("item")).isEqualTo(List.of(items));
    }

    @Test
    void anImportLeavesOutWhatAnotherWritesMeanwhile() throws IOException {
        Path file = session.directory.resolve(file("slow", numbers(0, 1_500)));
        String grown = file("fast", numbers(0, 1_600));
        try (ImportFile input = ImportFile.of(file)) {
            ImportSummary summary = importer(session.server.url(), null).run(input, whenWriting(1_500, () -> {
                session.run("append", imports.stream(), "Other", "{\"item\":\"x\"}")
                        .ok();
                imports.run(grown).ok();
            }));
            assertThat(summary.imported()).isEqualTo(1_000);
        }
        assertThat(imports.each("item")).hasSize(1_601).doesNotHaveDuplicates();
    }

    @Test
    void anImportGetsIntoAStreamThatAnApplicationKeepsAppendingTo() throws IOException {
        String[] items = numbers(0, 2_500);
        String file = file("busy", items);
        var importing = CompletableFuture.supplyAsync(() -> imports.run(file));
        while (!importing.isDone()) {
            session.server.millrace().log().append(imports.stream(), Expected.any(), NewEvent.of("Other", 1));
        }
        assertThat(importing.join().ok()).startsWith("Imported 2,500 events.");
        assertThat(imports.each("item"))
                .filteredOn(item -> !item.equals("null"))
                .isEqualTo(List.of(items));
    }

    @Test
    void copiesOfAFileThatAreImportedAtOnceGoInOnceAndInOrder() throws IOException {
        String[] items = numbers(0, 3_500);
        List<CompletableFuture<Session.Outcome>> runs = new ArrayList<>();
        for (String copy : List.of(file("one", items), file("two", items), "one.csv")) {
            runs.add(CompletableFuture.supplyAsync(() -> imports.run(copy), task -> new Thread(task).start()));
        }
        runs.forEach(run -> run.join().ok());
        assertThat(imports.each("item")).isEqualTo(List.of(items));
    }

    @Test
    void importsAreRememberedAfterABackupAndRestore(@TempDir Path directory) throws IOException {
        String backup = directory.resolve("backup").toString();
        try (var source = new Session(directory.resolve("source"), "")) {
            new Imports(source, "s").run("sales.csv").ok();
            source.run("backup", backup).ok();
        }
        try (var target = new Session(directory.resolve("target"), "")) {
            target.run("restore", backup).ok();
            var restored = new Imports(target, "s");
            assertThat(restored.run("sales.csv").ok()).startsWith("Imported 0 events");
            assertThat(restored.asks("sales-next-day.csv")).contains("the import of 2 records");
            assertThat(target.pipe(target.run("export").ok(), "import", "-").ok())
                    .startsWith("Imported 0 events; 2 already present");
            assertThat(target.portableLog()).hasSize(2).allMatch(event -> event.endsWith("\"metadata\":{}}"));
        }
    }

    @Test
    void filesThatWereImportedInFormat1AddNothing(@TempDir Path directory) throws IOException {
        try (var old = new Session(directory, "")) {
            old.run("import", Imports.sample("format-1/log.jsonl")).ok();
            var sales = new Imports(old, "s");
            sales.run("sales.csv").ok();
            sales.run("format-1/orders.csv --stream o-{order_id} --numbers amount --time {when}")
                    .ok();
            old.run("import", Imports.sample("format-1/events.jsonl")).ok();
            assertThat(old.portableLog()).hasSize(7);

            sales.asks("sales.csv --numbers amount");
            sales.asks("sales-next-day.csv");
            assertThat(old.run("import", Imports.sample("two-sources.jsonl")).ok())
                    .startsWith("Imported 1 event; 1 already present");
        }
    }

    @Test
    void theIdsOfFormat2NeverChange() {
        var pinned = new Imports(session, "pinned");
        pinned.run("days.csv --time {date} --dates dmy").ok();
        assertThat(pinned.events().get(0).get("id").asText())
                .isEqualTo("adc73c68c3485562d2114608d9451069-0.i2.bmj63nb0aq.2.2.ivv4k.0.1.9ww6y8jqolw9");
    }

    @Test
    void anImportOfANewerFormatIsRefused() {
        String event = "{\"stream\":\"%s\",\"type\":\"T\",\"id\":\"%s-0.i3.x\"}";
        session.pipe(event.formatted(imports.stream(), "0".repeat(32)), "import", "-")
                .ok();
        assertThat(imports.asks("sales.csv")).contains("format 3");
    }

    private Importer importer(String url, Repeats repeats) {
        return Importer.toLog(
                new ApiClient(ClientSettings.of(url)),
                new FileOptions("a.csv", null, null, List.of(), List.of(), null, null, null),
                new EventTemplates(new Template(imports.stream()), null, null, null, List.of()),
                repeats);
    }

    /** Acts once the first batch is in: progress is told of each record as it is checked, and then of each batch. */
    private static LongConsumer whenWriting(int records, Runnable action) {
        var calls = new AtomicInteger();
        return done -> {
            if (calls.incrementAndGet() == records + 1) {
                action.run();
            }
        };
    }

    private static String[] numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(Integer::toString).toArray(String[]::new);
    }

    private static String file(String name, String... items) throws IOException {
        session.write(name + ".csv", "item\n" + String.join("\n", items));
        return name + ".csv";
    }
}
