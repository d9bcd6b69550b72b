package dev.millrace.server.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(Served.Shared.class)
class ViewRoutesTest {
    private static final String FRESH = "after=head&wait=2m";

    private final Client http;
    private final String author = Client.fresh("a");
    private final String byAuthor = "where=" + Client.encode("author = '" + author + "'");

    ViewRoutesTest(Served served) {
        http = served.client();
    }

    @Test
    void aWriteIsReadByKeyConditionSearchAndSql() {
        note("1", "blue kettle", "0.1");
        String position = note("2", "red kettle", "99.9");
        String after = "wait=2m&after=" + position;

        Response document =
                http.get("/views/notes/documents/" + key("2") + "?" + after).ok();
        Response found = http.get("/views/notes/documents?order=stars+desc&" + byAuthor + "&" + after)
                .ok();
        Response hits = http.get("/views/notes/search?q=blue+kettle&" + byAuthor + "&" + after)
                .ok();
        Response rows = http.post("/sql", """
                {"sql": "SELECT count(*), sum(stars), min(at) FROM notes WHERE author = ? AND stars > ?",
                 "parameters": ["%s", 0.01], "after": "%s", "wait": "2m"}""".formatted(author, position)).ok();

        assertThat(List.of(document.text("/revision"), document.text("/position"), document.text("/document/text")))
                .containsExactly("1", position, "red kettle");
        assertThat(found.each("/documents", "key")).containsExactly(key("2"), key("1"));
        assertThat(hits.each("/hits", "key")).containsExactly(key("1"));
        assertThat(rows.body()).containsPattern("\\[\\[2,100(\\.0)?,\"2024-05-01T00:00:00Z\"]]");
    }

    @ParameterizedTest
    @CsvSource({"documents, /documents", "search, /hits"})
    void aCursorLeadsToTheLastPage(String read, String items) {
        Stream.of("1", "2", "3").forEach(number -> note(number, "paged", number));
        String page = "/views/notes/" + read + "?limit=2&order=stars&" + byAuthor + "&" + FRESH;
        Response first = http.get(page).ok();
        Response last = http.get(page + "&cursor=" + Client.encode(first.text("/cursor")))
                .ok();

        assertThat(first.each(items, "key")).containsExactly(key("1"), key("2"));
        assertThat(last.each(items, "key")).containsExactly(key("3"));
        assertThat(last.json("/cursor").isNull()).isTrue();
    }

    @Test
    void aParkedKeyNamesItsEventAndIsListedWithItsHistory() {
        note("1", "fine", "1");
        http.append(key("1"), "Broken", "null");
        Response parked = http.get("/views/notes/documents/" + key("1") + "?" + FRESH);

        parked.fails(409, "document_parked").contains("cannot fold this");
        assertThat(List.of(parked.text("/stream"), parked.text("/version"))).containsExactly(key("1"), "1");
        assertThat(http.get("/views/notes/problems?" + FRESH).each("/problems", "key"))
                .contains(key("1"));
        assertThat(http.get("/views/notes/documents/" + key("1") + "/events?limit=1")
                        .each("/events", "type"))
                .containsExactly("Broken");
    }

    @Test
    void aReadWaitsForAPausedCopyOrSaysThatItIsBehind() {
        String read = "/views/notes/documents/" + key("1");
        assertThat(http.post("/views/notes/pause?part=grid").ok().json("/paused"))
                .hasToString("{\"grid\":true,\"search\":false}");
        CompletableFuture<Response> patient;
        try {
            note("1", "late", "1");
            patient =
                    CompletableFuture.supplyAsync(() -> http.get(read + "?" + FRESH), task -> new Thread(task).start());
            http.get(read).fails(404, "not_found");
            http.get(read + "?after=head&wait=200ms").fails(503, "not_caught_up");
            http.get("/views/notes/problems?after=head&wait=1ms").fails(503, "not_caught_up");
            http.get("/views/notes?after=head&wait=1ms").fails(503, "not_caught_up");
            assertThat(http.get("/views/notes").json("/lag/grid").asLong()).isPositive();
        } finally {
            http.post("/views/notes/resume?part=grid").ok();
        }
        assertThat(patient.join().ok().text("/document/text")).isEqualTo("late");
    }

    @Test
    void anEventThatWasReadBackIsARepeatWhenItIsPostedAgain() {
        String stream = "/streams/" + key("1");
        note("1", "twice", "1");
        String event = http.get(stream + "/last").ok().body();

        assertThat(http.post(stream, "{\"events\": [" + event + "]}").ok().text("/appended"))
                .isEqualTo("0");
        http.post(stream, "{\"events\": [{\"type\": \"T\", \"version\": 7}]}")
                .fails(400, "invalid_input")
                .contains("events[0].version", "expected");
    }

    @Test
    void aThrottleIsSetShownAndTakenOff() {
        assertThat(http.post("/views/notes/throttle?rate=2500.5").ok().text("/throttles/search"))
                .isEqualTo("2500.5");
        assertThat(http.post("/views/notes/throttle?rate=off")
                        .ok()
                        .json("/throttles/search")
                        .isNull())
                .isTrue();
        for (String rate : List.of("", "0", "-1", "NaN", "fast")) {
            http.post("/views/notes/throttle?rate=" + rate)
                    .fails(400, "invalid_input")
                    .contains("rate");
        }
    }

    @Test
    void aViewIsAppliedBuiltSwitchedAndDropped() {
        String definition = "{\"version\":%d,\"streams\":\"cycle-\",\"fold\":\"{n: %d}\",\"switch\":\"manual\"}";
        http.append("cycle-1", "T", "1");
        http.put("/views/cycle", definition.formatted(1, 1)).ok();
        http.put("/views/cycle", definition.formatted(1, 2)).fails(409, "definition_conflict");
        http.post("/views/cycle/switch").fails(409, "wrong_state");

        assertThat(http.put("/views/cycle", definition.formatted(2, 2)).ok().text("/building/kind"))
                .isEqualTo("rebuild");
        assertThat(http.post("/views/cycle/pause?part=build").ok().text("/building/paused"))
                .isEqualTo("true");
        assertThat(http.get("/views/cycle/problems?of=build").ok().json("/problems"))
                .isEmpty();
        assertThat(http.get("/views/cycle/definition").text("/fold")).isEqualTo("{n: 1}");
        http.post("/views/cycle/resume?part=build").ok();
        http.post("/views/cycle/switch").ok();
        await().atMost(Client.PATIENCE)
                .until(() -> http.get("/views/cycle").text("/version").equals("2"));
        assertThat(http.get("/views/cycle/documents/cycle-1?" + FRESH).text("/document/n"))
                .isEqualTo("2");
        assertThat(http.post("/views/cycle/verify?repair=true").ok().body())
                .contains("\"checked\":1", "\"differences\":[]");

        http.delete("/views/cycle").ok();
        assertThat(http.get("/views").each("/views", "name")).contains("notes").doesNotContain("cycle");
    }

    @Test
    void badDefinitionsConditionsAndStatementsAreTheCallersFault() {
        http.put("/views/bad", "{\"fold\": \"latest\", \"feilds\": {}}")
                .fails(400, "invalid_configuration")
                .contains("feilds");
        http.get("/views/notes/documents?where=colour%3D1")
                .fails(400, "invalid_query")
                .contains("colour");
        http.get("/views/notes/documents?cursor=nonsense").fails(400, "invalid_query");
        http.post("/sql", "{\"sql\": \"DELETE FROM notes\"}").fails(400, "invalid_query");
        http.post("/sql", "{\"sql\": \"SELECT 1\", \"parameters\": [[[]]]}")
                .fails(400, "invalid_input")
                .contains("parameters");
        http.post("/sql", "{\"sql\": \"SELECT 1\", \"parameters\": 1}")
                .fails(400, "invalid_input")
                .contains("parameters");
    }

    @Test
    void theOnlyMemberOwnsEverything() {
        Response cluster = http.get("/cluster").ok();
        Response owner = http.get("/cluster/owner/hello").ok();

        assertThat(cluster.each("/members", "partitions")).containsExactly("256");
        assertThat(owner.body())
                .isEqualTo(
                        "{\"partition\":%d,\"address\":\"%s\",\"mine\":true}",
                        613_153_351 % 256, cluster.text("/members/0/address"));
    }

    private String note(String number, String text, String stars) {
        return http.append(key(number), "Noted", """
                {"author": "%s", "text": "%s", "stars": %s, "at": "2024-05-01"}""".formatted(author, text, stars));
    }

    private String key(String number) {
        return "note-" + author + "-" + number;
    }
}
