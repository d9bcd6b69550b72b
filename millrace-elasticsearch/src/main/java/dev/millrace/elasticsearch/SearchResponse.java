package dev.millrace.elasticsearch;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The reply to a search. Each source is cut out of it as it stands, so that no digit is lost.
 *
 * @param summary all but the hits
 */
record SearchResponse(JsonNode summary, long total, List<SearchHit> hits) {
    /**
     * One hit.
     *
     * @param facts all but the source
     * @param source an empty object if it was not asked for
     */
    record SearchHit(JsonNode facts, Json source) {
        String id() {
            return facts.path("_id").asText();
        }

        /** Returns about how many bytes the source has at most, if {@link SourceFormat#BYTES} was asked for. */
        long weight() {
            return facts.path("fields").path(SourceFormat.BYTES).path(0).asLong(SourceFormat.SMALL_BYTES);
        }
    }

    /** Returns nothing if the body is not the reply to a search. */
    static Optional<SearchResponse> read(byte[] body) {
        ObjectNode summary = JsonCodec.object();
        var hits = new ArrayList<SearchHit>();
        try (JsonParser parser = JsonCodec.parser(body)) {
            parser.nextToken();
            readObject(
                    parser,
                    summary,
                    "hits",
                    () -> readObject(parser, summary, "hits", () -> {
                        while (parser.nextToken() == JsonToken.START_OBJECT) {
                            hits.add(readHit(parser, body));
                        }
                    }));
        } catch (IOException e) {
            return Optional.empty();
        }
        return summary.has("_shards")
                ? Optional.of(new SearchResponse(
                        summary, summary.path("total").path("value").asLong(), hits))
                : Optional.empty();
    }

    /**
     * OpenSearch's concurrent segment search says {@code terminated_early} of a complete count. It is the total's relation
     * that tells whether every match was seen.
     */
    boolean isWhole() {
        JsonNode shards = summary.path("_shards");
        return !summary.path("timed_out").asBoolean()
                && !summary.at("/total/relation").asText().equals("gte")
                && shards.path("failed").asInt() == 0
                && shards.path("successful").asInt() == shards.path("total").asInt();
    }

    /** Returns an aggregation's result, or a node with nothing in it. */
    JsonNode aggregation(String name) {
        return summary.path("aggregations").path(name);
    }

    /** Returns how many hits from some one on it takes to reach a size, or to reach the last. */
    int filling(int from, int maxBytes) {
        int end = from;
        for (long bytes = 0; end < hits.size() && bytes < maxBytes; end++) {
            bytes += hits.get(end).weight();
        }
        return end - from;
    }

    private static SearchHit readHit(JsonParser parser, byte[] body) throws IOException {
        ObjectNode facts = JsonCodec.object();
        var source = new AtomicReference<>(Json.EMPTY_OBJECT);
        readObject(parser, facts, "_source", () -> {
            int start = (int) parser.currentTokenLocation().getByteOffset();
            int end = (int) parser.skipChildren().currentTokenLocation().getByteOffset() + 1;
            source.set(Json.trusted(Arrays.copyOfRange(body, start, end)));
        });
        return new SearchHit(facts, requireNonNull(source.get()));
    }

    /** Reads the properties of the object at the parser into a node, all but one. */
    private static void readObject(JsonParser parser, ObjectNode into, String special, ParserStep step)
            throws IOException {
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            if (name.equals(special)) {
                step.run();
            } else {
                into.set(name, parser.readValueAsTree());
            }
        }
    }

    private interface ParserStep {
        void run() throws IOException;
    }
}
