package dev.millrace.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One generation's index, reached through the alias that only it has. A write to a missing index would create one, but
 * a write that requires an alias fails.
 *
 * @param index its name on the server
 */
record Target(Server server, String index) {
    String alias() {
        return index + ".own";
    }

    /** Sends a request to a path below the alias, and returns the reply if it tells of success. */
    Reply call(String method, String path, @Nullable Object body) {
        Reply reply = server.call(method, "/" + alias() + path, body);
        if (!reply.isSuccess()) {
            throw refusal(reply);
        }
        return reply;
    }

    /** Returns what the server says of an id at this moment, refreshed or not, if it holds that id. */
    Optional<JsonNode> get(String id, String options) {
        Reply reply = server.call("GET", pathOf(id) + options, null);
        JsonNode held = reply.json();
        if (!held.path("found").isBoolean()) {
            throw refusal(reply);
        }
        return held.path("found").asBoolean() ? Optional.of(held) : Optional.empty();
    }

    String pathOf(String id) {
        return "/" + alias() + "/_doc/" + URLEncoder.encode(id, UTF_8).replace("+", "%20");
    }

    /** Searches every shard or fails. */
    Results search(String options, Map<String, Object> request) {
        return whole(call("POST", "/_search?allow_partial_search_results=false" + options, request));
    }

    Results whole(Reply reply) {
        Results results = Results.read(reply.body()).orElseThrow(() -> server.refusal(reply));
        if (!results.isWhole()) {
            throw partial();
        }
        return results;
    }

    MillraceException partial() {
        return server.unavailable("timed out or lost a shard of the index " + index + "; check the server's health");
    }

    /** A proxy may answer 404 too, but not with an error that names the index. */
    MillraceException refusal(Reply reply) {
        return reply.status() == 404 && reply.json().path("error").has("index") ? missing() : server.refusal(reply);
    }

    MillraceException missing() {
        return new MillraceException(
                Code.INDEX_MISSING, "the search index " + index + " is gone; wait for it to be rebuilt");
    }
}
