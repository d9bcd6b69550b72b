package dev.millrace.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

@ExtendWith(Served.Shared.class)
class LogRoutesTest {
    private final Client http;
    private final String id = Client.fresh("log-");
    private final String stream = "/streams/" + id;

    LogRoutesTest(Served served) {
        http = served.client();
    }

    @Test
    void anEventReadsBackWithAllThatItWasGiven() {
        Response appended = http.post(stream, """
                {"expected": "none", "events": [
                  {"id": "e1", "type": "Placed", "data": [1], "metadata": {"by": "ada"}, "time": "2024-05-01T12:00:00+02:00"}
                ]}""").ok();
        Response event = http.get(stream + "/0").ok();

        assertThat(appended.body())
                .isEqualTo("{\"version\":0,\"position\":\"%s\",\"appended\":1}", event.text("/position"));
        assertThat(event.body())
                .startsWith("{\"stream\":\"" + id + "\",\"version\":0,")
                .contains("\"id\":\"e1\",\"type\":\"Placed\",\"time\":\"2024-05-01T10:00:00Z\"")
                .endsWith("\"data\":[1],\"metadata\":{\"by\":\"ada\"}}");
    }

    @Test
    void onlyTheTypeIsNeeded() {
        http.post(stream, "{\"events\": [{\"type\": \"Bare\"}]}").ok();
        Response event = http.get(stream + "/last").ok();

        assertThat(event.json("/data").isNull()).isTrue();
        assertThat(event.text("/time")).isEqualTo(event.text("/recordedAt"));
        assertThat(event.text("/id")).hasSize(36);
    }

    @Test
    void aTimeMayBeEpochMilliseconds() {
        assertThat(http.post(stream, "{\"events\": [{\"type\": \"T\", \"time\": 1710000000}]}")
                        .status())
                .as("seconds")
                .isEqualTo(400);
        http.post(stream, "{\"events\": [{\"type\": \"T\", \"time\": 1710000001500}]}")
                .ok();

        assertThat(http.get(stream + "/0").text("/time")).isEqualTo("2024-03-09T16:00:01.500Z");
    }

    static Stream<String> exactValues() {
        return Stream.of(
                "9007199254740993",
                "1234567890123456789.012345678901234567890",
                "[1.0,1.10,1e400,-0,-0.0,1E-7]",
                "\"nul \\u0000 and\\nline\"",
                "\"half \\uD83D of a pair\"",
                "{\"a.b\":1,\"$c\":2,\"\":3,\"a.b\":4}",
                "[".repeat(100) + "]".repeat(100),
                "\"" + "a😀".repeat(100_000) + "\"");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("exactValues")
    void dataComesBackExactly(String data) {
        http.append(id, "Exact", data);
        http.post("/events", appends(id, "any", data)).ok();

        assertThat(http.get(stream).ok().body().split(Pattern.quote("\"data\":" + data + ",\"metadata\""), -1))
                .hasSize(3);
    }

    @Test
    void bytesGoAsBase64() {
        http.post(stream, "{\"events\": [{\"type\": \"Blob\", \"dataBase64\": \"AP8+/w==\"}]}")
                .ok();

        assertThat(http.get(stream + "/0").body())
                .contains("\"dataBase64\":\"AP8+/w==\"")
                .doesNotContain("\"data\"");
    }

    @Test
    void aConflictSaysWhatWasExpectedAndWhatIsThere() {
        Response absent = http.post("/events", appends(id, "exists", "1"));
        http.append(id, "T", "1");
        Response behind = http.post(stream, "{\"expected\": 7, \"events\": [{\"type\": \"T\"}]}");

        absent.fails(409, "version_conflict");
        behind.fails(409, "version_conflict");
        assertThat(absent.body()).contains("\"expected\":\"exists\",\"actual\":null");
        assertThat(behind.body()).contains("\"expected\":7,\"actual\":0");
    }

    @Test
    void aRetryAppendsNothingAndAReusedIdIsRefused() {
        String body = "{\"expected\": \"none\", \"events\": [{\"id\": \"x\", \"type\": \"T\", \"data\": %d}]}";
        String position = http.post(stream, body.formatted(1)).ok().text("/position");
        Response retry = http.post(stream, body.formatted(1)).ok();

        assertThat(retry.text("/position")).isEqualTo(position);
        assertThat(retry.text("/appended")).isEqualTo("0");
        http.post(stream, body.formatted(2)).fails(409, "event_id_reused");
    }

    @Test
    void anAppendToSeveralStreamsIsAllOrNothing() {
        String body = """
                {"appends": [{"stream": "%s", "events": [{"type": "A"}]},
                             {"stream": "%<s-b", "expected": "%s", "events": [{"type": "B"}, {"type": "B"}]}]}""";
        http.post("/events", body.formatted(id, "exists")).fails(409, "version_conflict");
        http.get(stream).fails(404, "not_found");
        Response all = http.post("/events", body.formatted(id, "none")).ok();

        assertThat(all.each("/results", "version")).containsExactly("0", "1");
        assertThat(all.text("/position"))
                .isEqualTo(all.text("/results/1/position"))
                .isEqualTo(http.get("/head").text("/position"));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            limit=2,                          0 1,   2,    false
            limit=3,                          0 1 2, 3,    true
            from=2,                           2,     3,    true
            from=9,                           '',    9,    true
            direction=backward&limit=2,       2 1,   0,    false
            direction=backward&from=9,        2 1 0, null, true
            """)
    void aStreamPagesBothWays(String query, String versions, String next, String end) {
        IntStream.range(0, 3).forEach(i -> http.append(id, "T", "1"));
        Response page = http.get(stream + "?" + query).ok();

        assertThat(String.join(" ", page.each("/events", "version"))).isEqualTo(versions);
        assertThat(List.of(page.text("/next"), page.text("/end"))).containsExactly(next, end);
    }

    @Test
    void theLogPagesThroughAFilterAndGoesOnLater() {
        Stream.of("A", "B", "C").forEach(type -> http.append(id, type, "1"));
        String filtered = "/events?types=A,C&limit=1&streams=" + id;
        Response first = http.get(filtered);
        Response second = http.get(filtered + "&from=" + first.text("/next"));
        http.append(id, "A", "2");
        Response later = http.get(filtered + "&from=" + second.text("/next"));

        assertThat(Stream.of(first, second, later)
                        .map(page -> page.text("/events/0/version") + " " + page.text("/end")))
                .containsExactly("0 false", "2 true", "3 true");
    }

    @Test
    void oneStreamIsNotThoseThatBeginLikeIt() {
        http.append(id + "0", "T", "1");
        String wanted = http.append(id, "T", "2");

        assertThat(http.get("/events?stream=" + id).each("/events", "position")).containsExactly(wanted);
        try (var live = new Subscriber(http, "stream=" + id)) {
            assertThat(live.next())
                    .isEqualTo(new Subscriber.Message(
                            wanted, http.get(stream + "/0").body()));
        }
    }

    @Test
    void aMissingEventIsNotFound() {
        http.get(stream + "/last").fails(404, "not_found");
        http.append(id, "T", "1");
        http.get(stream + "/1").fails(404, "not_found").contains(id);
    }

    @Test
    void liveEventsAreTheBacklogAndThenWhatComes() {
        String first = http.append(id, "Wanted", "1");
        try (var live = new Subscriber(http, "types=Wanted&streams=" + id)) {
            assertThat(live.next())
                    .isEqualTo(new Subscriber.Message(
                            first, http.get(stream + "/0").body()));
            http.append(id, "Other", "2");
            String third = http.append(id, "Wanted", "\"two\\n\\nlines\"");
            assertThat(live.next())
                    .isEqualTo(new Subscriber.Message(
                            third, http.get(stream + "/2").body()));
        }
    }

    @Test
    void lastEventIdWinsOverAfterAndHeadSkipsTheBacklog() {
        List<String> positions =
                Stream.of("1", "2", "3").map(data -> http.append(id, "T", data)).toList();
        String query = "streams=" + id + "&after=";
        try (var after = new Subscriber(http, query + positions.get(0));
                var resumed = new Subscriber(http, query + positions.get(0), "Last-Event-ID: " + positions.get(1));
                var head = new Subscriber(http, query + "head")) {
            String newest = http.append(id, "T", "4");

            assertThat(Stream.of(after, resumed, head).map(live -> live.next().id()))
                    .containsExactly(positions.get(1), positions.get(2), newest);
            assertThat(List.of(after.start, resumed.start)).isEqualTo(positions.subList(0, 2));
            assertThat(head.start).isGreaterThanOrEqualTo(positions.get(2)).isLessThan(newest);
        }
    }

    private static String appends(String stream, String expected, String data) {
        return """
                {"appends": [{"stream": "%s", "expected": "%s", "events": [{"type": "Exact", "data": %s}]}]}""".formatted(stream, expected, data);
    }
}
