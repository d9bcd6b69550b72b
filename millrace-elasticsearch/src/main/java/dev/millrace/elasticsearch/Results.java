package dev.millrace.elasticsearch;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.internal.limit.Limits;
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
record Results(JsonNode summary, long total, List<Hit> hits) {
    /**
     * One hit.
     *
     * @param facts all but the source
     * @param source an empty object if it was not asked for
     */
    record Hit(JsonNode facts, Json source) {
        String id() {
            return facts.path("_id").asText();
        }

        /** Returns about how many bytes the source has at most, if {@link Source#BYTES} was asked for. */
        long weight() {
            return facts.path("fields").path(Source.BYTES).path(0).asLong(Source.SMALL_BYTES);
        }
    }

    /** Returns nothing if the body is not the reply to a search. */
    static Optional<Results> read(byte[] body) {
        ObjectNode summary = JsonCodec.object();
        var hits = new ArrayList<Hit>();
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
                ? Optional.of(
                        new Results(summary, summary.path("total").path("value").asLong(), hits))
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

    /** Returns how many documents a filter aggregation counted. */
    long count(String aggregation) {
        return summary.path("aggregations").path(aggregation).path("doc_count").asLong();
    }

    /** Returns how many hits from some one on it takes to fill a page, or to reach the last. */
    int fillingPage(int from) {
        int end = from;
        for (long bytes = 0; end < hits.size() && bytes < Limits.PAGE_BYTES; end++) {
            bytes += hits.get(end).weight();
        }
        return end - from;
    }

    private static Hit readHit(JsonParser parser, byte[] body) throws IOException {
        ObjectNode facts = JsonCodec.object();
        var source = new AtomicReference<>(Json.EMPTY_OBJECT);
        readObject(parser, facts, "_source", () -> {
            int start = (int) parser.currentTokenLocation().getByteOffset();
            int end = (int) parser.skipChildren().currentTokenLocation().getByteOffset() + 1;
            source.set(Json.trusted(Arrays.copyOfRange(body, start, end)));
        });
        return new Hit(facts, requireNonNull(source.get()));
    }

    /** Reads the members of the object at the parser into a node, all but one. */
    private static void readObject(JsonParser parser, ObjectNode into, String special, Step step) throws IOException {
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            if (name.equals(special)) {
                step.run();
            } else {
                into.set(name, parser.readValueAsTree());
            }
        }
    }

    private interface Step {
        void run() throws IOException;
    }
}
