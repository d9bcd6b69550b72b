package dev.millrace.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.limit.Limits;
import dev.millrace.server.http.message.HttpLimits;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(Served.Shared.class)
class BadInputTest {
    private final Client http;
    private final String stream = Client.fresh("/streams/bad-");

    BadInputTest(Served served) {
        http = served.client();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                          | the body is empty
            []                                                          | the body must be a JSON object
            {                                                           | not valid JSON
            {"events": [{"type": "T", "data": [1,                       | not valid JSON
            {"events": [{"type": "T", "data": NaN}]}                    | line 1, column
            {"events": [{"type": "T"}]} {}                              | text follows
            {}                                                          | lacks events
            {"events": []}                                              | is empty
            {"events": {}}                                              | events must be an array
            {"events": [null]}                                          | events[0] must be a JSON object
            {"events": [{"type": "T"}, {}]}                             | lacks events[1].type
            {"events": [{"type": 1}]}                                   | events[0].type must be a string
            {"events": [{"type": "T", "id": 1}]}                        | events[0].id must be a string
            {"events": [{"type": "T", "type": "U"}]}                    | events[0].type twice
            {"events": [{"type": ""}]}                                  | events[0]: the event type
            {"events": [{"type": "T", "metadata": []}]}                 | metadata
            {"events": [{"type": "T", "time": "noon"}]}                 | events[0].time must be
            {"events": [{"type": "T", "dataBase64": "?"}]}              | events[0].dataBase64 must be
            {"events": [{"type": "T", "dataBase64": "", "data": 1}]}    | events[0].data must be left out
            {"events": [{"type": "T", "payload": 1}]}                   | events[0].payload is unknown
            {"expect": 1, "events": [{"type": "T"}]}                    | expect is unknown; use expected, events
            {"expected": -1, "events": [{"type": "T"}]}                 | expected must be
            {"expected": 1.5, "events": [{"type": "T"}]}                | expected must be
            {"expected": 99999999999999999999, "events": [{"type": "T"}]} | expected must be
            """)
    void aBadAppendNamesItsFaultAndWritesNothing(String body, String fault) {
        http.post(stream, body).fails(400, "invalid_input").contains(fault);
        http.get(stream).fails(404, "not_found");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /events?limt=1                      | limt is unknown; use from, direction, limit
            /head?x                             | x is unknown
            /events?limit=1&limit=2             | limit twice
            /events?limit=0                     | limit is 0
            /events?limit=4097                  | limit is 4097
            /events?limit=99999999999           | limit is
            /events?limit=ten                   | limit must be a whole number
            /events?direction=up                | direction must be one of forward, backward
            /events?from=7                      | from: that is not a position
            /events?types=A,,B                  | type in types
            /events?streams=%FF                 | percent-encoded UTF-8
            /events/live?after=soon             | after: that is not a position
            /streams/a?from=-1                  | from must be a whole number
            /streams/a/first                    | version must be
            /views/notes/documents?wait=5       | wait must be a duration
            /views/notes/problems?of=old        | of must be one of live, build
            /collections/requests/documents/a?fresh=1 | fresh must be true or false
            """)
    void aBadParameterIsNamed(String target, String fault) {
        http.get(target).fails(400, "invalid_input").contains(fault);
    }

    @ParameterizedTest
    @ValueSource(ints = {101, 100_000})
    void dataNestedTooDeepIsRefused(int depth) {
        http.post(stream, events(1, "[".repeat(depth) + "]".repeat(depth)))
                .fails(400, "invalid_input")
                .contains("nested");
    }

    @Test
    void theLimitsOfAnAppendAreReachedAndNotPassed() {
        String mebibyte = "\"" + "x".repeat(Limits.EVENT_BYTES - 2) + "\"";
        http.post(stream, events(1_000, "1")).ok();
        http.post(stream, events(1, mebibyte)).ok();

        http.post(stream, events(1_001, "1")).fails(413, "too_large");
        http.post(stream, events(1, "[" + mebibyte + "]"))
                .fails(413, "too_large")
                .contains("events[0]");
        http.post(stream, events(5, mebibyte)).fails(413, "too_large");
        http.post(stream, events(20, mebibyte)).fails(413, "too_large").contains("8 MiB");
    }

    @Test
    void anOversizedBodyIsRefusedBeforeAnyOfItIsSent() {
        try (Wire wire = http.wire(Wire.post(stream, "Content-Length: 5000000000\r\nExpect: 100-continue"))) {
            Response response = wire.response();
            response.fails(413, "too_large");
            assertThat(response.header("Connection")).isEqualTo("close");
        }
    }

    @Test
    void aChunkedBodyIsRefusedOnceItPassesTheLimit() {
        try (Wire wire = http.wire(Wire.post(stream, "Transfer-Encoding: chunked"))) {
            int size = HttpLimits.BODY_BYTES + 1;
            wire.write(Integer.toHexString(size) + "\r\n" + " ".repeat(size));
            wire.response().fails(413, "too_large");
        }
    }

    @Test
    void aBrokenChunkIsABadRequest() {
        try (Wire wire = http.wire(Wire.post(stream, "Transfer-Encoding: chunked") + "1\r\n{\r\nnonsense\r\n")) {
            wire.response().fails(400, "invalid_input");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "nonsense",
                "GET / HTTP/9.9",
                "GET /../a HTTP/1.1",
                "OPTIONS * HTTP/1.1",
                "GET /head HTTP/1.1\r\nSec-WebSocket-Version: 13",
                "GET / HTTP/1.1\r\nno colon",
                "POST /events HTTP/1.1\r\nContent-Length: x"
            })
    void whatIsNotHttpGetsAProblemToo(String start) {
        http.raw(start, "Host: localhost").fails(400, "invalid_input");
    }

    @Test
    void anOverlongHeadGetsAProblemToo() {
        String padding = "x".repeat(HttpLimits.HEADER_BYTES);
        http.raw("GET /events?streams=" + padding + " HTTP/1.1", "Host: localhost")
                .fails(414, "too_large");
        http.raw("GET /events HTTP/1.1", "Host: localhost", "Padding: " + padding)
                .fails(431, "too_large");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GET /nowhere",
                "GET /streams/",
                "GET /streams/a/b/c",
                "GET //",
                "POST /views/notes/explode",
                "GET /views/none",
                "GET /views/none/search",
                "POST /views/none/pause",
                "GET /collections/none/documents/a"
            })
    void whatIsNotThereIsNotFound(String call) {
        http.raw(call + " HTTP/1.1", "Host: localhost").fails(404, "not_found");
    }

    @ParameterizedTest
    @ValueSource(strings = {"DELETE", "OPTIONS", "TRACE", "BREW", "M-SEARCH", "BEFORE"})
    void aWrongMethodIsToldTheRightOnes(String method) {
        Response response = http.send(method, stream, null);

        response.fails(405, "method_not_allowed");
        assertThat(response.header("Allow")).contains("GET", "POST");
    }

    @Test
    void aBodyWhereNoneBelongsIsNotPassedOver() {
        http.post("/views/notes/resume", "{}").ok();
        http.post("/views/notes/resume", "{\"part\": \"grid\"}")
                .fails(400, "invalid_input")
                .contains("part is unknown");
    }

    @Test
    void aCharsetThatNobodyKnowsChangesNothing() {
        http.with("Content-Type", "application/json; charset=nonsense")
                .post(stream, events(1, "\"é\""))
                .ok();

        assertThat(http.get(stream + "/0").text("/data")).isEqualTo("é");
    }

    private static String events(int count, String data) {
        return "{\"events\": ["
                + String.join(",", Collections.nCopies(count, "{\"type\": \"T\", \"data\": " + data + "}")) + "]}";
    }
}
