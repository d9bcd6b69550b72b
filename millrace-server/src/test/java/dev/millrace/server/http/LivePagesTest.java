package dev.millrace.server.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.log.Position;
import dev.millrace.server.http.message.HttpLimits;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(Served.Shared.class)
class LivePagesTest {
    private final Served served;
    private final Client http;
    private final String name = Client.fresh("v");
    private final String view = "/views/" + name;

    LivePagesTest(Served served) {
        this.served = served;
        this.http = served.client();
        http.put(view, """
                {"streams": "%s", "fold": "latest", "fields": {"text": "text", "kind": "keyword"}, "search": true}""".formatted(name)).ok();
    }

    @AfterEach
    void drop() {
        http.delete(view);
    }

    private String write(int key, String text) {
        return http.append(name + key, "Set", "{\"text\": \"" + text + "\", \"kind\": \"a\"}");
    }

    private HttpApi another(int connections, ByteBudget reads) {
        HttpLimits usual = Served.USUAL;
        return served.another(
                Served.LOCAL,
                new HttpLimits(
                        connections,
                        usual.requests(),
                        usual.pages(),
                        usual.items(),
                        usual.bodyBytes(),
                        reads,
                        usual.subscribers(),
                        Client.PATIENCE,
                        usual.queueing(),
                        Duration.ofMillis(50),
                        usual.drain()));
    }

    @ParameterizedTest
    @CsvSource({
        "documents, where=kind%3D%3F&parameters=%5B%22a%22%5D&order=text+desc&limit=1",
        "search, q=kettl&match=best&facets=kind&highlight=true",
        "search, q="
    })
    void eachMessageIsWhatThePlainRouteAnswers(String route, String query) {
        String asked = "?" + query + "&after=head&wait=2m";
        write(1, "blue kettle");
        try (var live = new PageSubscriber(http, view + "/live" + asked)) {
            assertThat(live.current().data())
                    .isEqualTo(http.get(view + "/" + route + asked).body());

            String position = write(2, "red\\nkettle");
            PageSubscriber.Message changed = live.current();
            assertThat(changed.field()).isGreaterThanOrEqualTo("id: " + position);
            assertThat(changed.data())
                    .isEqualTo(http.get(view + "/" + route + asked).body());

            http.delete(view).ok();
            PageSubscriber.Message last = live.current();
            assertThat(last.field()).isEqualTo("event: error");
            assertThat(last.data()).contains("\"code\":\"not_found\"");
            assertThat(live.wire.lines()).isSubsetOf("");
        }
    }

    @Test
    void aFailureBeforeTheFirstPageIsAnOrdinaryReply() {
        http.get("/views/missing/live").fails(404, "not_found");
        http.get(view + "/live?wait=2m&where=colour%3D1").fails(400, "invalid_query");
        http.with("Last-Event-ID", "soon")
                .get(view + "/live")
                .fails(400, "invalid_input")
                .contains("Last-Event-ID");
        http.with("Last-Event-ID", new Position(Long.MAX_VALUE / 2, 0).toString())
                .get(view + "/live")
                .fails(400, "unknown_position");
        assertThat(http.send("HEAD", view + "/live?wait=2m", null).ok().header("Content-Type"))
                .startsWith("text/event-stream");
    }

    @Test
    void aStalePageSaysSoAndAResumedClientWaits() {
        http.get(view + "/documents?after=head&wait=2m").ok();
        http.post(view + "/pause?part=grid").ok();
        String position = write(1, "kettle");
        try (var live = new PageSubscriber(http, view + "/live")) {
            assertThat(live.next().data()).contains("\"documents\":[]", "\"stale\":", "paused");
            http.with("Last-Event-ID", position).get(view + "/live?wait=0s").fails(503, "not_caught_up");

            http.post(view + "/resume?part=grid").ok();
            assertThat(live.current().data()).contains("kettle");
        }
    }

    @Test
    void aClientThatStopsReadingHoldsOneMessageAndStillGetsTheLast() {
        var reads = new ByteBudget(256 << 20);
        String large = "x".repeat(1_000_000);
        IntStream.range(0, 8).forEach(key -> http.append(name + key, "Set", "{\"large\": \"" + large + "\"}"));
        try (HttpApi api = another(100, reads);
                var stalled = new PageSubscriber(new Client(api.url()), view + "/live?after=head&wait=2m");
                var reading = new PageSubscriber(http, view + "/live?after=head&wait=2m")) {
            for (String text : List.of("first", "second", "third")) {
                write(9, text);
                reading.until(message -> message.data().contains(text));
            }
            assertThat(reads.used()).isBetween(8_000_000L, 9_000_000L);

            assertThat(stalled.next().data().contains("first")).isFalse();
            assertThat(stalled.next().data().contains("third")).isTrue();
            await().atMost(Client.PATIENCE).until(() -> reads.used() == 0);
        }
    }

    @Test
    void clientsAreLimitedGetHeartbeatsAndAreEndedByAStop() {
        HttpApi api = another(8, ByteBudget.READS);
        var client = new Client(api.url());
        String target = view + "/live?wait=2m";
        List<PageSubscriber> all = Stream.generate(() -> new PageSubscriber(client, target))
                .limit(4)
                .toList();
        client.get(target).fails(429, "overloaded");
        assertThat(all.get(0).wire.lines().filter(":"::equals).limit(2)).hasSize(2);

        all.get(0).close();
        await().atMost(Client.PATIENCE)
                .until(() -> client.send("HEAD", target, null).status() == 200);

        api.close();
        assertThat(all.get(1).wire.lines()).noneMatch(line -> line.startsWith("event: "));
        all.forEach(PageSubscriber::close);
    }
}
