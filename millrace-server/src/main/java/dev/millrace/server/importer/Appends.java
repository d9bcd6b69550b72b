package dev.millrace.server.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.internal.http.ApiCall;
import dev.millrace.internal.http.ApiClient;
import dev.millrace.json.Json;
import dev.millrace.server.importer.spool.ImportItem;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/** Appends items in one request, all or none. Each has an id, which makes it safe to send the request again. */
final class Appends {
    private Appends() {}

    /** Returns how many were new. */
    static long send(ApiClient client, List<ImportItem> items) {
        return send(client, items, stream -> "\"any\"");
    }

    /** @param expected gives, as JSON, what each item in turn expects of its stream */
    static long send(ApiClient client, List<ImportItem> items, UnaryOperator<String> expected) {
        if (items.isEmpty()) {
            return 0;
        }
        var body = new StringJoiner(",", "{\"appends\":[", "]}");
        for (ImportItem item : items) {
            body.add("{\"stream\":" + Json.of(item.name()) + ",\"expected\":" + expected.apply(item.name())
                    + ",\"events\":[{\"id\":" + Json.of(item.id()) + ","
                    + item.json().toString().substring(1) + "]}");
        }
        Json answer = client.persist(
                ApiCall.post("events").withBody(Json.trusted(body.toString().getBytes(UTF_8))));
        return answer.as(JsonNode.class)
                .path("results")
                .valueStream()
                .mapToLong(result -> result.get("appended").asLong())
                .sum();
    }
}
