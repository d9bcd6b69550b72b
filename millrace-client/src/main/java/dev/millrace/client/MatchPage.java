package dev.millrace.client;

import dev.millrace.internal.limit.Limits;
import dev.millrace.log.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Events that match a query by types and tags.
 *
 * @param head the position up to which they are complete
 * @param end whether that was the head of the log
 */
public record MatchPage(List<JsonObject> events, String head, boolean end) {
    /**
     * Reads as many pages as it takes, and returns them as one.
     *
     * @param query as {@code POST /events/query} takes it
     * @param after null for the start
     * @param stream the one stream to keep; null for all
     */
    public static MatchPage read(
            ApiClient client, Object query, @Nullable String after, @Nullable String stream, long limit) {
        List<JsonObject> kept = new ArrayList<>();
        String head = after == null ? Position.START.toString() : after;
        while (true) {
            long wanted = Math.min(stream == null ? limit - kept.size() : Long.MAX_VALUE, Limits.PAGE_ITEMS);
            MatchPage page = client.persist(ApiCall.post("events", "query")
                            .withBody(Map.of("query", query, "after", head, "limit", wanted)))
                    .as(MatchPage.class);
            for (JsonObject event : page.events) {
                if (stream == null || stream.equals(event.text("stream"))) {
                    if (kept.size() == limit) {
                        return new MatchPage(kept, head, false);
                    }
                    kept.add(event);
                }
                head = event.text("position");
            }
            head = page.head;
            if (page.end || kept.size() == limit) {
                return new MatchPage(kept, head, page.end);
            }
        }
    }
}
