package dev.millrace.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.json.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(Served.Shared.class)
class IdsTest {
    private static final List<String> IDS = List.of(
            "a/b",
            "a%2Fb",
            "a#b",
            "a@b",
            "a%b",
            "%",
            "%25",
            "a+b",
            "a b",
            "a%2Bb",
            "a%20b",
            "a;b",
            "a;",
            ";",
            "a\\b",
            "a?b",
            "a&b=c",
            "a/../b",
            "../../..",
            "/",
            "//",
            "a/",
            "/a",
            "./a",
            "..;",
            "...",
            " ",
            "😀",
            "caf\u00e9",
            "cafe\u0301",
            "\ufffd",
            "A;B",
            "<a>{b}",
            "last",
            "events",
            "ü".repeat(256));

    private final Client http;

    IdsTest(Served served) {
        http = served.client();
    }

    @Test
    void everyIdIsItsOwnStream() {
        IDS.forEach(id -> http.append(id, "Id", Json.of(id).toString()));

        for (String id : IDS) {
            assertThat(http.get("/streams/" + Client.encode(id)).ok().each("/events", "data"))
                    .containsExactly(id);
            assertThat(http.get("/streams/" + Client.encode(id) + "/0").ok().text("/stream"))
                    .isEqualTo(id);
        }
    }

    @Test
    void everyIdIsItsOwnKeyInAView() {
        IDS.forEach(
                id -> http.append("keys", "Keyed", Json.of(Map.of("key", id)).toString()));

        for (String id : IDS) {
            Response found = http.get("/views/keyed/documents/" + Client.encode(id) + "?after=head&wait=2m")
                    .ok();
            assertThat(List.of(found.text("/key"), found.text("/document/key"))).containsOnly(id);
        }
    }

    @Test
    void everyIdIsItsOwnKeyInACollection() {
        String documents = "/collections/recent/documents/";
        IDS.forEach(id -> http.put(
                        documents + Client.encode(id), Json.of(Map.of("id", id)).toString())
                .ok());

        IDS.forEach(
                id -> assertThat(http.get(documents + Client.encode(id)).ok().text("/document/id"))
                        .isEqualTo(id));
    }

    @ParameterizedTest
    @ValueSource(strings = {"raw+plus", "raw;semicolon=1", "raw@at:colon", "raw|bar", "rawé"})
    void aCharacterThatIsSentBareStandsForItself(String id) {
        http.append(id, "Id", "1");

        assertThat(http.raw("GET /streams/" + id + "/0 HTTP/1.1", "Host: localhost")
                        .ok()
                        .text("/stream"))
                .isEqualTo(id);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "%2E",
                "%2e%2E",
                "a%00",
                "a%0A",
                "%FF",
                "%C3",
                "%ED%A0%80",
                "a;%FF",
                "a%",
                "a%zz",
                "a;%z",
                "%u0041"
            })
    void anIdThatIsMalformedOrForbiddenIsRefused(String segment) {
        http.raw("GET /streams/" + segment + " HTTP/1.1", "Host: localhost").fails(400, "invalid_input");
    }

    @Test
    void anIdOver512BytesIsRefused() {
        http.get("/streams/" + "a".repeat(513)).fails(400, "invalid_input").contains("513 bytes");
    }
}
