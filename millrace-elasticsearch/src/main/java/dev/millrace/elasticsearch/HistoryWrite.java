package dev.millrace.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.document.HistoryRecord.Seen;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A compare-and-set of an index's history record. The record is a document with a state, as a tombstone is, so the
 * filter that hides tombstones from searches and from the alias hides it too, also in an index of format 1.
 *
 * <p>A tag is {@code <sequence number>:<primary term>:<nonce>}. The server compares the first two. It gives them out
 * again once its files have been put back, so the nonce is what keeps tags apart.
 */
record HistoryWrite(String nonce, ByteBuffer lines) implements BulkAction {
    /** No user's key holds a control character. */
    static final String ID = "\u0001history";

    static HistoryWrite of(@Nullable String seenTag, Json value) {
        ObjectNode head = JsonCodec.object();
        ObjectNode options = head.putObject(seenTag == null ? "create" : "index")
                .put("_id", ID)
                .put("pipeline", "_none");
        if (seenTag != null) {
            String[] parts = seenTag.split(":", -1);
            options.put("if_seq_no", Long.parseLong(parts[0])).put("if_primary_term", Long.parseLong(parts[1]));
        }
        String nonce = UUID.randomUUID().toString();
        Json source = Json.of(
                Map.of(SourceFormat.OWN, Map.of("state", "history", "nonce", nonce, "history", value.toString())));
        return new HistoryWrite(nonce, ByteBuffer.wrap((head + "\n" + source + "\n").getBytes(UTF_8)));
    }

    /** Returns the record as it is now, refreshed or not. */
    static Optional<Seen> read(IndexClient target) {
        return target.get(ID, "").map(held -> {
            JsonNode own = held.path("_source").path(SourceFormat.OWN);
            return new Seen(
                    tag(held, own.path("nonce").asText()),
                    Json.parse(own.path("history").asText("null")));
        });
    }

    /**
     * Returns the tag that this write gave the record, if it did. A conflict may be with this very write, sent again
     * because its reply was lost.
     *
     * @param item the server's answer to it; null after a conflict
     */
    Optional<String> tag(IndexClient target, @Nullable JsonNode item) {
        return item != null
                ? Optional.of(tag(item, nonce))
                : read(target).map(Seen::tag).filter(tag -> tag.endsWith(nonce));
    }

    private static String tag(JsonNode facts, String nonce) {
        return facts.path("_seq_no").asLong() + ":"
                + facts.path("_primary_term").asLong() + ":" + nonce;
    }

    @Override
    public Optional<BulkAction> standIn(String reason) {
        return Optional.empty();
    }
}
