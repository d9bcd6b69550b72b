package dev.millrace.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.internal.limit.Limits;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Served.Shared.class)
class CollectionRoutesTest {
    private static final String DOCUMENTS = "/collections/requests/documents";

    private final Client http;
    private final String key = Client.fresh("request-");
    private final String entry = DOCUMENTS + "/" + key;

    CollectionRoutesTest(Served served) {
        http = served.client();
    }

    @Test
    void aDocumentIsPutReadQueriedAndDeleted() {
        String document = "{\"tenant\":\"" + key + "\",\"big\":9007199254740993}";
        Response put = http.put(entry, document).ok();

        for (String read : List.of(entry, entry + "?fresh=true")) {
            Response got = http.get(read).ok();
            assertThat(got.body())
                    .isEqualTo(
                            "{\"key\":\"%s\",\"expiresAt\":%s,\"document\":%s}", key, put.json("/expiresAt"), document);
            assertThat(got.header("ETag")).isEqualTo(put.header("ETag")).matches("\".+\"");
        }
        assertThat(http.get(DOCUMENTS + "?after=head&where=" + Client.encode("tenant = '" + key + "'"))
                        .each("/documents", "key"))
                .containsExactly(key);
        assertThat(http.delete(entry).status()).isEqualTo(204);
        http.get(entry).fails(404, "not_found");
    }

    @Test
    void aTtlReplacesTheCollectionsOwn() {
        Instant usual = Instant.parse(http.put(entry, "{}").text("/expiresAt"));
        Instant longer = Instant.parse(http.put(entry + "?ttl=7d", "{}").text("/expiresAt"));

        assertThat(Duration.between(usual, longer).toDays()).isEqualTo(6);
        http.put(entry + "?ttl=soon", "{}").fails(400, "invalid_input").contains("ttl");
    }

    @Test
    void aClaimThatLosesIsShownTheWinner() {
        Client claimant = http.with("If-None-Match", "*");
        Response won = claimant.put(entry, "{\"by\": 1}").ok();
        Response lost = claimant.put(entry, "{\"by\": 2}");

        lost.fails(412, "precondition_failed");
        assertThat(lost.json("/current")).hasToString("{\"by\":1}");
        assertThat(lost.header("ETag")).isEqualTo(won.header("ETag"));
    }

    @Test
    void ifMatchHoldsOnlyUntilSomeoneElseWrites() {
        assertThat(http.with("If-Match", "*").put(entry, "{}").json("/current").isNull())
                .isTrue();
        String first = http.put(entry, "{\"n\": 1}").header("ETag");
        String second = http.with("If-Match", "\"other\", " + first)
                .put(entry, "{\"n\": 2}")
                .ok()
                .header("ETag");

        http.with("If-Match", first).put(entry, "{\"n\": 3}").fails(412, "precondition_failed");
        http.with("If-Match", first).delete(entry).fails(412, "precondition_failed");
        http.with("If-Match", "W/" + second).delete(entry).fails(412, "precondition_failed");
        http.with("If-None-Match", second).put(entry, "{}").fails(400, "invalid_input");
        http.with("If-Match", second).delete(entry).ok();
    }

    @Test
    void aBulkPutKeepsEachExpiryAndAScanShowsThem() {
        Response written = http.post(DOCUMENTS, """
                {"documents": [{"key": "%s-default", "document": {}},
                               {"key": "%<s-ttl", "document": {}, "ttl": "1h"},
                               {"key": "%<s-never", "document": {}, "expiresAt": null},
                               {"key": "%<s-at", "document": {}, "expiresAt": "2999-01-01T00:00:00Z"}]}""".formatted(key));
        Map<String, String> expiries = scan();

        assertThat(written.ok().body()).isEqualTo("{\"written\":4}");
        assertThat(expiries).containsEntry(key + "-never", "null").containsEntry(key + "-at", "2999-01-01T00:00:00Z");
        assertThat(Instant.parse(expiries.get(key + "-ttl"))).isBefore(Instant.parse(expiries.get(key + "-default")));
    }

    @Test
    void theListCountsOnlyWhatTheGridHoldsWhole() {
        http.put(entry, "{}").ok();

        assertThat(http.get("/collections")
                        .ok()
                        .json("/collections")
                        .valueStream()
                        .map(JsonNode::toString))
                .containsExactlyInAnyOrder(
                        "{\"name\":\"recent\",\"fields\":[],\"cached\":false,\"documents\":null,\"error\":null}",
                        "{\"name\":\"requests\",\"fields\":[{\"name\":\"tenant\",\"type\":\"keyword\",\"indexed\":false}],"
                                + "\"cached\":true,\"documents\":" + scan().size() + ",\"error\":null}");
    }

    @Test
    void whatIsNoDocumentIsRefused() {
        http.put(entry, "[]").fails(400, "invalid_input");
        http.put(entry, "{\"a\": \"" + "x".repeat(Limits.DOCUMENT_BYTES) + "\"}")
                .fails(413, "too_large");
        http.post(DOCUMENTS, "{\"documents\": [{\"key\": \"a\"}]}")
                .fails(400, "invalid_input")
                .contains("documents[0].document");
        http.post(
                        DOCUMENTS,
                        "{\"documents\": [{\"key\": \"a\", \"document\": {}, \"ttl\": \"1h\", \"expiresAt\": null}]}")
                .fails(400, "invalid_input")
                .contains("documents[0].ttl");
    }

    private Map<String, String> scan() {
        var expiries = new HashMap<String, String>();
        for (String cursor = ""; cursor != null; ) {
            Response page = http.get("/collections/requests/entries?limit=3&cursor=" + Client.encode(cursor))
                    .ok();
            page.json("/entries")
                    .forEach(each -> expiries.put(
                            each.get("key").asText(), each.get("expiresAt").asText()));
            cursor = page.json("/cursor").textValue();
        }
        return expiries;
    }
}
