package dev.millrace.acceptance.server;

import static dev.millrace.acceptance.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.acceptance.Http;
import dev.millrace.acceptance.ServerProcess;
import dev.millrace.testsupport.Project;
import java.io.IOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScaleTest {
    private static final String VIEWS = """
            views:
              orders:
                fold: '{customer: $event.data.customer, note: $event.data.note, paid: ((.paid // 0) + $event.data.amount)}'
                fields: {customer: keyword, note: text, paid: number}
                indexes: [customer]
                search: true
            """;
    private static final String FRESH = "?after=head&wait=5m";
    private static final Pattern LIVE_BYTES = Pattern.compile("Total\\s+\\d+\\s+(\\d+)");

    private final int events = Project.size(60_000, 1_000_000);

    @TempDir
    Path directory;

    @Test
    void aLargeImportFitsASmallHeapAndASubscriberThatStopsReadingHoldsNothingUp() throws IOException {
        int keys = events / 10;
        try (ServerProcess server = ServerProcess.start(directory, VIEWS, "-Xmx1g");
                var subscriber = new Socket(
                        InetAddress.getLoopbackAddress(),
                        URI.create(server.url()).getPort())) {
            String request = "GET /events/live HTTP/1.1\r\nHost: "
                    + URI.create(server.url()).getAuthority() + "\r\n\r\n";
            subscriber.getOutputStream().write(request.getBytes(UTF_8));
            assertThat(new String(subscriber.getInputStream().readNBytes(12), UTF_8))
                    .isEqualTo("HTTP/1.1 200");
            long began = System.nanoTime();

            importEvents(server, 0, events, keys);

            assertThat(server.http()
                            .get("/views/orders/search" + FRESH + "&q=kettle&where=paid%3D1")
                            .ok()
                            .get("total")
                            .asInt())
                    .isEqualTo(keys);
            System.out.printf(
                    "%d events were imported, folded and indexed in %d ms%n",
                    events, (System.nanoTime() - began) / 1_000_000);
            JsonNode sums = server.http()
                    .post("/sql", Map.of("sql", "SELECT count(*), sum(paid) FROM orders"))
                    .ok()
                    .at("/rows/0");
            assertThat(sums).extracting(JsonNode::asInt).containsExactly(keys, keys);
            assertThat(server.http().post("/views/orders/verify").ok().get("differences"))
                    .isEmpty();
        }
    }

    @Test
    void aPausedIndexKeepsItsBacklogInTheLogThroughARestart() throws Exception {
        int keys = 1_000;
        try (ServerProcess server = ServerProcess.start(directory, VIEWS, "-Xmx256m")) {
            Http http = server.http();
            importEvents(server, 0, 10 * keys, keys);
            http.get("/views/orders/search" + FRESH).ok();
            http.post("/views/orders/pause").ok();
            long before = liveHeap(server);

            importEvents(server, 10 * keys, events, keys);
            http.get("/views/orders/documents/order-0" + FRESH).ok();

            long after = liveHeap(server);
            System.out.printf(
                    "With %d events waiting, the live heap went from %d to %d bytes%n", events, before, after);
            assertThat(after - before).isLessThan(8 << 20);
            server.kill().launch().awaitReady();
            assertThat(http.get("/views/orders").ok().at("/lag/search").asInt()).isEqualTo(events);
            assertThat(http.get("/views/orders/search?where=paid%3D1")
                            .ok()
                            .get("total")
                            .asInt())
                    .isEqualTo(keys);
            assertThat(http.get("/views/orders/search?after=head&wait=100ms").code())
                    .isEqualTo("not_caught_up");

            http.post("/views/orders/resume").ok();
            assertThat(http.get("/views/orders/search" + FRESH + "&where=paid%3D" + (1 + events / keys / 10))
                            .ok()
                            .get("total")
                            .asInt())
                    .isEqualTo(keys);
            eventually(() -> assertThat(
                            http.get("/views/orders").ok().at("/lag/search").asInt())
                    .isZero());
        }
    }

    private void importEvents(ServerProcess server, int first, int count, int keys) throws IOException {
        Path file = directory.resolve("events.jsonl");
        try (Writer out = Files.newBufferedWriter(file)) {
            for (int number = first; number < first + count; number++) {
                out.write("{\"stream\":\"order-" + number % keys + "\",\"type\":\"Paid\",\"data\":{\"number\":" + number
                        + ",\"customer\":\"c" + number % keys / 10
                        + "\",\"note\":\"a blue kettle, wrapped as a gift\",\"amount\":0.1}}\n");
            }
        }
        server.run("import", file.toString()).ok();
    }

    private static long liveHeap(ServerProcess server) throws IOException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Process histogram = new ProcessBuilder(jcmd, Long.toString(server.pid()), "GC.class_histogram").start();
        Matcher total = LIVE_BYTES.matcher(new String(histogram.getInputStream().readAllBytes(), UTF_8));
        assertThat(total.find()).isTrue();
        return Long.parseLong(total.group(1));
    }
}
