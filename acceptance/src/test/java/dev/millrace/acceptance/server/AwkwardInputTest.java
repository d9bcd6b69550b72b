package dev.millrace.acceptance.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.acceptance.Http;
import dev.millrace.acceptance.ServerProcess;
import dev.millrace.acceptance.Site;
import dev.millrace.acceptance.Stack;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Input that has tripped other event stores up, followed from the append to every copy. */
class AwkwardInputTest {
    private static final String VIEWS = """
            views:
              things:
                streams: thing
                fold: latest
                fields: {name: keyword, n: number, a.b: keyword}
                indexes: [name, n]
                search: true
              numbered:
                types: [Numbered]
                key: .data.n
                fold: '{sum: ((.sum // 0) + $event.data.n)}'
              fragile:
                streams: fragile-
                fold: |
                  def forever: 1 + forever;
                  if $event.type == "Throw" then error("no")
                  elif $event.type == "Recurse" then {n: forever}
                  elif $event.type == "Grow" then {parts: ((.parts // []) + [$event.data])}
                  elif $event.type == "Delete" then null
                  else {fine: true} end
                search: true
            """;
    private static final String FRESH = "?after=head&wait=2m";
    private static final List<String> IDS = List.of(
            "thing/a",
            "thing#a",
            "thing@a",
            "thing%a",
            "thing%2Fa",
            "thing+a",
            "thing a",
            "thing😀",
            "thing\u00e9",
            "thinge\u0301",
            "thing\\a",
            "thing;a",
            "thing/../a",
            "thing?a",
            "thingA",
            "thinga");

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource(Stack.class)
    void awkwardIdsValuesAndFoldsBehaveOnEveryBackEnd(Stack stack) {
        try (Site site = stack.fresh();
                ServerProcess server = ServerProcess.start(directory, site.yaml() + VIEWS)) {
            idsStayDistinct(server.http());
            valuesComeBackExactly(server.http());
            numbersAreExactAsKeys(server.http());
            badFoldsParkOnlyTheirOwnKeys(server.http());
            for (String view : List.of("things", "numbered", "fragile")) {
                assertThat(server.http().post("/views/" + view + "/verify").ok().get("differences"))
                        .isEmpty();
            }
        }
    }

    private static void idsStayDistinct(Http http) {
        IDS.forEach(id -> append(http, id, "Named", Json.of(Map.of("name", id)).toString()));
        for (String id : IDS) {
            assertThat(http.get("/streams/" + Http.encode(id)).ok().get("events"))
                    .hasSize(1);
            assertThat(http.get("/views/things/documents/" + Http.encode(id) + FRESH)
                            .ok()
                            .at("/document/name")
                            .asText())
                    .isEqualTo(id);
            assertThat(matching(http, "name = '" + id + "'")).containsExactly(id);
        }
    }

    private static void valuesComeBackExactly(Http http) {
        Map<String, String> documents = Map.of(
                "thing-above", "{\"n\":9007199254740993}",
                "thing-below", "{\"n\":9007199254740992}",
                "thing-long", "{\"n\":1234567890123456789012345678901234567.891}",
                "thing-nul", "{\"name\":\"a\\u0000b\"}",
                "thing-names", "{\"a.b\":\"dotted\",\"$set\":{\"$date\":1},\"_id\":2,\"\":3}",
                "thing-object", "{\"name\":{\"first\":\"Ada\"},\"a\":{\"b\":\"nested\"}}",
                "thing-text", "{\"name\":\"Ada\",\"a\":\"text\"}");
        documents.forEach((key, data) -> append(http, key, "Set", data));
        Map<String, JsonNode> found = http.all("/views/things/search" + FRESH);
        documents.forEach((key, data) -> {
            assertThat(http.get("/streams/" + key + "/0").text()).contains(data);
            assertThat(http.get("/views/things/documents/" + key + FRESH).text())
                    .contains(data);
            assertThat(found.get(key)).isEqualTo(JsonCodec.tree(Json.parse(data)));
        });
        assertThat(matching(http, "n = 9007199254740993")).containsExactly("thing-above");
        assertThat(matching(http, "n > 1234567890123456789012345678901234567.89"))
                .containsExactly("thing-long");
        assertThat(matching(http, "a.b = 'nested'")).containsExactly("thing-object");
        assertThat(http.get("/views/things/problems").ok().findValuesAsText("key"))
                .containsExactly("thing-object");
    }

    private static void numbersAreExactAsKeys(Http http) {
        for (String number :
                List.of("9007199254740993", "9007199254740992", "1234567890123456789012345678901234567.891")) {
            append(http, "numbers", "Numbered", "{\"n\":" + number + "}");
            append(http, "numbers", "Numbered", "{\"n\":" + number + "}");
            assertThat(http.get("/views/numbered/documents/" + number + FRESH)
                            .ok()
                            .at("/document/sum")
                            .decimalValue())
                    .isEqualByComparingTo(new BigDecimal(number).multiply(BigDecimal.valueOf(2)));
        }
    }

    private static void badFoldsParkOnlyTheirOwnKeys(Http http) {
        append(http, "fragile-throws", "Throw", "{}");
        append(http, "fragile-recurses", "Recurse", "{}");
        for (int part = 0; part < 5; part++) {
            append(http, "fragile-grows", "Grow", "\"" + "x".repeat(1_000_000) + "\"");
        }
        append(http, "fragile-grows", "Delete", "{}");
        append(http, "fragile-fine", "Fine", "{}");

        for (String read : List.of("documents", "search")) {
            JsonNode page = http.get("/views/fragile/" + read + FRESH).ok();
            assertThat(page.findValuesAsText("key")).containsExactly("fragile-fine");
            assertThat(page.get("problems").asInt()).isEqualTo(3);
        }
        Http.Reply parked = http.get("/views/fragile/documents/fragile-grows");
        assertThat(parked.status()).isEqualTo(409);
        assertThat(parked.code()).isEqualTo("document_parked");
        assertThat(parked.text()).contains("event 4 of stream fragile-grows", "4 MiB");
        assertThat(http.get("/views/fragile/problems").ok().findValuesAsText("stream"))
                .containsExactlyInAnyOrder("fragile-throws", "fragile-recurses", "fragile-grows");
    }

    /** Returns the keys that match a condition, on which the grid and the index must agree. */
    private static Set<String> matching(Http http, String condition) {
        String query = FRESH + "&where=" + Http.encode(condition);
        Set<String> keys = http.all("/views/things/documents" + query).keySet();
        assertThat(http.all("/views/things/search" + query).keySet()).isEqualTo(keys);
        return keys;
    }

    private static void append(Http http, String stream, String type, String data) {
        http.post("/streams/" + Http.encode(stream), "{\"events\":[{\"type\":\"" + type + "\",\"data\":" + data + "}]}")
                .ok();
    }
}
