package dev.millrace.server.http;

import static dev.millrace.server.http.Client.encode;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(Served.Shared.class)
class TagRoutesTest {
    private final Client http;
    private final String stream = Client.fresh("tagged-");
    private final String tag = Client.fresh("a,b ");

    TagRoutesTest(Served served) {
        this.http = served.client();
    }

    @Test
    void tagsReadBackAndFilterTheLogAndTheLiveStream() {
        append("One", "'TAG'");
        append("Both", "'other', 'TAG'");
        append("None", "");
        String both = "tag=" + encode(tag) + "&tag=other";

        Response all = http.get("/streams/" + stream).ok();
        assertThat(all.json("/events/1/tags")).hasToString(json("['other','TAG']"));
        assertThat(all.json("/events/2").has("tags")).isFalse();
        assertThat(types(http.get("/events?tag=" + encode(tag)))).containsExactly("One", "Both");
        assertThat(types(http.get("/events?direction=backward&tag=" + encode(tag))))
                .containsExactly("Both", "One");
        assertThat(types(http.get("/events?" + both))).containsExactly("Both");
        try (var live = new Subscriber(http, both)) {
            assertThat(live.next().data()).contains("Both");
        }
    }

    @Test
    void aQueryIsReadInPagesEachCompleteUpToItsHead() {
        String first = append("A", "'TAG'");
        append("B", "'TAG'");
        append("C", "'TAG'");
        String last = append("A", "");
        String query = "'query': [{'tags': ['TAG'], 'types': ['A']}, {'tags': ['TAG'], 'types': ['C']}]";

        Response page = query("{" + query + ", 'limit': 1}");
        assertThat(types(page)).containsExactly("A");
        assertThat(page.text("/head")).isEqualTo(first);
        assertThat(page.json("/end").asBoolean()).isFalse();
        Response rest = query("{" + query + ", 'after': '" + first + "'}");
        assertThat(types(rest)).containsExactly("C");
        assertThat(rest.text("/head")).isEqualTo(last);
        assertThat(rest.json("/end").asBoolean()).isTrue();
        for (String all : List.of("[]", "[{}]")) {
            assertThat(types(query("{'query': " + all + ", 'after': '" + first + "'}")))
                    .containsExactly("B", "C", "A");
        }
        query("{'query': [], 'after': '7000000000000000'}").fails(400, "unknown_position");
        query("{'query': [], 'limit': 0}").fails(400, "invalid_input").contains("limit");
        query("{}").fails(400, "invalid_input").contains("lacks query");
    }

    @Test
    void anAppendIsStoredOnlyIfAllItsConditionsHold() {
        String unclaimed = "'condition': {'query': [{'tags': ['TAG']}]}";
        String claimed = appendIf("a", unclaimed).ok().text("/position");

        appendIf("b", unclaimed).fails(409, "condition_failed");
        assertThat(appendIf("a", unclaimed).ok().text("/results/0/appended")).isEqualTo("0");
        appendIf("b", "'condition': {'query': []}").fails(409, "condition_failed");
        String since = "{'query': [{'tags': ['TAG']}], 'after': '" + claimed + "'}";
        appendIf("b", "'conditions': [" + since + ", {'stream': 'STREAM-x', 'expected': 'exists'}]")
                .fails(409, "version_conflict");
        appendIf("b", unclaimed + ", 'conditions': [" + since + "]").fails(409, "condition_failed");
        appendIf("b", "'conditions': [" + since + ", {'stream': 'STREAM-x', 'expected': 'none'}]")
                .ok();
        appendIf("c", "'conditions': [" + since + "]").fails(409, "condition_failed");
        assertThat(http.get("/streams/" + stream).each("/events", "id")).containsExactly("a", "b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'conditon': {'query': []}                                       | conditon is unknown
            'condition': null                                               | condition must be a JSON object
            'condition': [{'query': []}]                                    | condition must be a JSON object
            'condition': {}                                                 | lacks condition.query
            'condition': {'query': null}                                    | condition.query must be an array
            'condition': {'query': {'tags': ['a']}}                         | condition.query must be an array
            'condition': {'query': [null]}                                  | condition.query[0] must be
            'condition': {'query': [{'tag': 'a'}]}                          | query[0].tag is unknown
            'condition': {'query': [{'type': 'a'}]}                         | query[0].type is unknown
            'condition': {'query': [{'tags': 'a'}]}                         | query[0].tags must be an array
            'condition': {'query': [{'types': [null]}]}                     | types must be an array of strings
            'condition': {'query': [{'tags': [7]}]}                         | tags must be an array of strings
            'condition': {'query': [{'tags': ['']}]}                        | condition.query[0]
            'condition': {'query': [], 'after': 'head'}                     | condition.after
            'condition': {'query': [], 'after': 7}                          | condition.after
            'condition': {'query': []}, 'condition': {'query': []}          | twice
            'conditions': {'query': []}                                     | conditions must be an array
            'conditions': [null]                                            | conditions[0] must be
            'conditions': [{'stream': 's'}]                                 | lacks conditions[0].expected
            'conditions': [{'expected': 'none'}]                            | lacks conditions[0].stream
            'conditions': [{'stream': 's', 'expected': 'no'}]               | conditions[0].expected must be
            'conditions': [{'stream': 's', 'expected': 'any', 'query': []}] | conditions[0].query must be left out
            """)
    void anUnclearConditionIsRefusedAndNothingIsWritten(String condition, String message) {
        appendIf("a", condition).fails(400, "invalid_input").contains(message);
        http.get("/streams/" + stream).fails(404, "not_found");
    }

    @Test
    void badTagsAndAConditionOnOneStreamAreRefused() {
        String many = IntStream.range(0, 33).mapToObj(n -> "'t" + n + "'").collect(Collectors.joining(","));
        String types = "{'types': [" + "'t',".repeat(30_000) + "'t']}";

        post("{'events': [{'type': 'T'}], 'condition': {'query': []}}")
                .fails(400, "invalid_input")
                .contains("POST /events");
        post("{'events': [{'type': 'T', 'tags': 'a'}]}")
                .fails(400, "invalid_input")
                .contains("events[0].tags");
        post("{'events': [{'type': 'T', 'tags': [null]}]}")
                .fails(400, "invalid_input")
                .contains("events[0].tags");
        post("{'events': [{'type': 'T', 'tags': [" + many + "]}]}")
                .fails(413, "too_large")
                .contains("33 tags");
        query("{'query': [" + types + ", " + types + "]}").fails(413, "too_large");
        http.get("/events?tag=").fails(400, "invalid_input");
        http.get("/streams/" + stream).fails(404, "not_found");
    }

    @Test
    void aDocumentIsReadAsOfAPositionOrATime() {
        String note = Client.fresh("note-");
        String before = http.get("/head").text("/position");
        String first = http.append(note, "Noted", "{\"stars\": 1}");
        Instant recorded = Instant.parse(http.get("/streams/" + note + "/0").text("/recordedAt"));
        String asOf = "/views/notes/documents/" + note + "?asOf=";

        assertThat(http.get(asOf + recorded.atOffset(ZoneOffset.ofHours(2)))
                        .ok()
                        .text("/position"))
                .isEqualTo(first);
        http.get(asOf
                        + encode(recorded.minusMillis(1)
                                .atOffset(ZoneOffset.ofHours(2))
                                .toString()))
                .fails(404, "not_found");
        http.append(note, "Broken", "{}");
        assertThat(http.get(asOf + first).ok().text("/document/stars")).isEqualTo("1");
        http.get(asOf + before).fails(404, "not_found").contains("then");
        http.get(asOf + "head").fails(409, "document_parked");
        http.get(asOf + "7000000000000000").fails(400, "unknown_position");
        http.get(asOf).fails(400, "invalid_input");
        http.get(asOf + "yesterday").fails(400, "invalid_input").contains("asOf", "RFC 3339");
    }

    private String append(String type, String tags) {
        return post("{'events': [{'type': '" + type + "', 'tags': [" + tags + "]}]}")
                .ok()
                .text("/position");
    }

    private Response post(String body) {
        return http.post("/streams/" + stream, json(body));
    }

    private Response appendIf(String id, String condition) {
        return http.post(
                "/events",
                json("{'appends': [{'stream': 'STREAM', 'events': [{'id': '" + id
                        + "', 'type': 'T', 'tags': ['TAG']}]}], " + condition + "}"));
    }

    private Response query(String body) {
        return http.post("/events/query", json(body));
    }

    private String json(String template) {
        return template.replace('\'', '"').replace("TAG", tag).replace("STREAM", stream);
    }

    private static List<String> types(Response page) {
        return page.ok().each("/events", "type");
    }
}
