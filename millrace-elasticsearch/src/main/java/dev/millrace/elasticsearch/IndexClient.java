package dev.millrace.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One generation's index, reached through the alias that only it has. A write to a missing index would create one, but
 * a write that requires an alias fails.
 *
 * @param index its name on the server
 * @param topologies finds an index's topology, if it exists
 */
record IndexClient(SearchServer server, String index, Function<String, Optional<Topology>> topologies) {
    static String aliasOf(String index) {
        return index + ".own";
    }

    String alias() {
        return aliasOf(index);
    }

    Topology topology() {
        return topologies.apply(index).orElseThrow(this::missing);
    }

    /** Sends a request to a path below the alias, and returns the reply if it tells of success. */
    ServerReply call(String method, String path, @Nullable Object body) {
        ServerReply reply = server.call(method, "/" + alias() + path, body);
        if (!reply.isSuccess()) {
            throw refusal(reply);
        }
        return reply;
    }

    /** Returns what the server says of an id at this moment, refreshed or not, if it holds that id. */
    Optional<JsonNode> get(String id, String options) {
        ServerReply reply = server.call("GET", pathOf(id) + options, null);
        JsonNode held = reply.json();
        if (!held.path("found").isBoolean()) {
            throw refusal(reply);
        }
        return held.path("found").asBoolean() ? Optional.of(held) : Optional.empty();
    }

    String pathOf(String id) {
        return "/" + alias() + "/_doc/" + URLEncoder.encode(id, UTF_8).replace("+", "%20");
    }

    /** Searches every shard, as of the last refresh or later, or fails. */
    SearchResponse search(String options, Map<String, Object> request) {
        return search(options, null, request);
    }

    /** @param affinity searches that share one go to the same replicas */
    SearchResponse search(String options, @Nullable String affinity, Map<String, Object> request) {
        String preference = topology().replicasLag() ? "_primary" : affinity;
        String routed = preference == null ? options : options + "&preference=" + preference;
        return whole(call("POST", "/_search?allow_partial_search_results=false" + routed, request));
    }

    SearchResponse whole(ServerReply reply) {
        SearchResponse results = SearchResponse.read(reply.body()).orElseThrow(() -> server.refusal(reply));
        if (!results.isWhole()) {
            throw partial();
        }
        return results;
    }

    MillraceException partial() {
        return server.unavailable("timed out or lost a shard of the index " + index + "; check the server's health");
    }

    MillraceException refusal(ServerReply reply) {
        return reply.saysIndexIsMissing() ? missing() : server.refusal(reply);
    }

    MillraceException missing() {
        return Code.INDEX_MISSING.failure("the search index " + index + " is gone; wait for it to be rebuilt");
    }
}
