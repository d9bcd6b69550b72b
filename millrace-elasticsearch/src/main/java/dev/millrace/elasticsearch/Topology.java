package dev.millrace.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * How an index is spread over the server's nodes. The server's templates and defaults have a say in that, so it is read
 * from the index's settings, and not from the view's.
 *
 * @param replicasLag whether replicas copy the primary's segments some time after a refresh, as with OpenSearch's segment
 *     replication, so that only a primary is sure to show what has been refreshed
 */
record Topology(boolean hasOneShard, boolean replicasLag) {
    static Topology of(JsonNode settings) {
        return new Topology(
                settings.path("number_of_shards").asInt() == 1,
                settings.at("/replication/type").asText().equalsIgnoreCase("segment"));
    }
}
