package dev.millrace.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.server.cli.base.Shell;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsTest {
    private static Session session;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        session = new Session(directory, Session.ORDERS + Session.REQUESTS);
        session.pipe("""
                id,type,customer,note,amount
                1,Placed,ada,blue kettle,
                1,Paid,,,0.10
                2,Placed,李雷,red kettle,
                2,Paid,,,120.5
                3,Placed,ada,lamp,
                """, "import", "-", "--stream", "order-{id}", "--type", "{type}", "--numbers", "amount")
                .ok();
        session.run("search", "orders", "kettle", "--wait", "60s").ok();
    }

    @AfterAll
    static void stop() {
        session.close();
    }

    @Test
    void anAppendedEventReadsBackExactly() {
        String stream = "a/b #@%+?😀";
        String data = "{\"n\":9007199254740993.10,\"t\":\"\\u0000é\"}";
        assertThat(session.run("append", stream, "T", data, "--expected", "none", "--id", "e1")
                        .ok())
                .startsWith("Appended to " + stream + " as version 0");
        assertThat(session.run("append", stream, "T", data, "--id", "e1").ok()).startsWith("Already in");
        assertThat(session.run("append", stream, "T", "-1", "--expected", "7").failed(1))
                .contains("7");
        assertThat(session.run("--json", "read", stream).json().get("events"))
                .singleElement()
                .satisfies(event -> assertThat(event.get("data")).hasToString(data));
    }

    @Test
    void readGoesEitherWayAndThroughAnyNumberOfPages() {
        session.pipe("{}\n".repeat(4_200), "import", "-", "--stream", "long").ok();
        assertThat(versions("read", "long", "--json", "--limit", "all"))
                .isEqualTo(LongStream.range(0, 4_200).boxed().toList());
        assertThat(versions("read", "long", "--json", "--backward", "--from", "7", "--limit", "2"))
                .containsExactly(7L, 6L);
        assertThat(session.run("read", "long").err()).contains("--from 100");
        assertThat(session.run("read", "absent").failed(1)).contains("absent");
    }

    @Test
    void documentsComeByKeyFilterSearchAndSql() {
        assertThat(session.run("get", "orders", "order-1").ok())
                .startsWith("{\n  \"")
                .contains("\"customer\": \"ada\",");
        assertThat(session.run("query", "orders", "customer = 'ada'", "--order", "paid desc")
                        .ok())
                .containsSubsequence("key", "customer", "order-1", "order-3", "2 documents");
        assertThat(session.run("search", "orders", "kettle", "--where", "paid > 1", "--json")
                        .json()
                        .get("total")
                        .asLong())
                .isEqualTo(1);
        assertThat(session.run("search", "orders", "kettle", "--limit", "1", "--stale")
                        .ok())
                .contains("1 hit of 2");
        assertThat(session.run(
                                "sql",
                                "SELECT customer, paid FROM orders WHERE paid > ? ORDER BY paid",
                                "--parameters",
                                "[0]")
                        .ok())
                .isEqualTo("""
                        customer   paid
                        --------  -----
                        ada         0.1
                        李雷      120.5
                        2 rows
                        """);
        assertThat(session.run("query", "orders", "colour = 1").failed(1)).contains("colour");
    }

    @Test
    void aDocumentIsIndentedAndKeepsTheNotationOfItsNumbers() {
        String document = "{\"a\":1e2,\"b\":[-0,0.10,null],\"c\":[{\"d\":{}},[]],\"e\":null}";
        session.pipe(document, "import", "-", "--collection", "requests", "--key", "laid-out")
                .ok();

        assertThat(session.run("get", "requests", "laid-out", "--collection").ok())
                .isEqualTo("""
                {
                  "a": 1e2,
                  "b": [-0,0.10,null],
                  "c": [
                    {
                      "d": {}
                    },
                    []
                  ],
                  "e": null
                }
                """);
    }

    @Test
    void dataIsPrintedAsItWasAppended() {
        String data = "{\"a\":1e9999999999,\"a\":-0,\"b\":" + "[".repeat(99) + "]".repeat(99) + "}";
        session.run("append", "exact", "T", data).ok();

        for (String command :
                List.of("read exact", "read exact --json", "export --stream exact", "tail --stream exact --limit 1")) {
            assertThat(session.run(command.split(" ", -1)).ok()).contains(data);
        }
    }

    @Test
    void noTerminalEscapeGetsThrough() {
        String nasty = "\\u001b[2J\\u009b\\u202e\\r\\n";
        session.run("append", "order-x", "Placed", "{\"note\":\"%s\",\"%s\":1}".formatted(nasty, nasty))
                .ok();
        for (String command :
                List.of("read order-x", "get orders order-x", "query orders", "tail --streams order-x --limit 1")) {
            assertThat(session.run(command.split(" ", -1)).ok().replace("\n", ""))
                    .contains("\\u009b\\u202e")
                    .doesNotContainPattern("[\\p{Cc}\\x{202e}]");
        }
    }

    @Test
    void tailPrintsTheLastEventsAndThenNewOnes() {
        session.pipe("[{\"n\":0},{\"n\":1}]", "import", "-", "--stream", "tailed")
                .ok();
        var out = new ByteArrayOutputStream();
        var tail = CompletableFuture.supplyAsync(
                () -> run(out, "tail", "--streams", "tailed", "--last", "1", "--limit", "2"));
        await().atMost(Duration.ofMinutes(1)).until(() -> out.size() > 0);
        session.run("append", "tailed", "T", "{\"n\":2}").ok();
        assertThat(tail.join()).isZero();
        assertThat(out.toString(UTF_8)).hasLineCount(2).containsSubsequence("{\"n\":1}", "{\"n\":2}");
    }

    @Test
    void oneStreamIsExportedWithItsSchemaVersions() {
        session.run("append", "one-1", "T", "1", "--metadata", "{\"$schemaVersion\":2}")
                .ok();
        session.run("append", "one-10", "T", "2").ok();

        assertThat(session.run("export", "--stream", "one-1").ok())
                .hasLineCount(1)
                .contains("\"$schemaVersion\":2");
    }

    @Test
    void aClosedPipeEndsQuietlyAndAFullDiskDoesNot() {
        assertThat(run(failing("Broken pipe"), "tail")).isZero();
        assertThat(run(failing("No space left on device"), "export")).isEqualTo(1);
    }

    @Test
    void statusShowsViewsAndCollections() {
        assertThat(session.run("status").ok())
                .containsPattern("orders +1 +1 .* live")
                .contains("requests");
        assertThat(session.run("status", "orders", "--json").json().get("name").asText())
                .isEqualTo("orders");
    }

    @Test
    void progressShowsOnlyOnATerminal() throws IOException {
        session.write("one.json", "{}");
        var err = new ByteArrayOutputStream();
        var watched = new Shell(
                InputStream.nullInputStream(),
                new ByteArrayOutputStream(),
                err,
                session.environment,
                session.directory,
                true);
        assertThat(Main.run(watched, "import", "one.json", "--stream", "watched"))
                .isZero();
        assertThat(err.toString(UTF_8)).contains("1 record").endsWith("\r\033[K");
        assertThat(session.run("import", "one.json", "--stream", "watched").err())
                .isEmpty();
    }

    private static int run(OutputStream out, String... arguments) {
        return Main.run(
                new Shell(
                        InputStream.nullInputStream(),
                        out,
                        new ByteArrayOutputStream(),
                        session.environment,
                        session.directory,
                        false),
                arguments);
    }

    private static OutputStream failing(String cause) {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                throw new IOException(cause);
            }
        };
    }

    private static List<Long> versions(String... arguments) {
        return session.run(arguments)
                .json()
                .get("events")
                .valueStream()
                .map(event -> event.get("version"))
                .map(JsonNode::asLong)
                .toList();
    }

    @Test
    void streamsAreFoundByAnyPartOfTheirIds() {
        assertThat(session.run("streams", "DER-", "--json").json().findValuesAsText("stream"))
                .containsExactly("order-1", "order-2", "order-3");
        assertThat(session.run("streams", "--prefix", "order-2").ok())
                .containsPattern("order-2 +1")
                .doesNotContain("order-1");
        assertThat(session.run("streams", "--limit", "1").err()).contains("--limit all");
        assertThat(session.run("streams", "absent").err()).contains("No stream");
    }
}
