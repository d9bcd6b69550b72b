package dev.millrace.internal.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.internal.limit.Limits;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads more than fits in a page, as the server spells it, for imports and backups. */
public final class Scans {
    private Scans() {}

    /** Returns the position of the newest event. */
    public static String head(ApiClient client) {
        return JsonObject.of(client.persist(ApiCall.get("head"))).text("position");
    }

    /** Returns the names of all {@code views} or all {@code collections}. */
    public static List<String> names(ApiClient client, String kind) {
        return client.persist(ApiCall.get(kind))
                .as(JsonNode.class)
                .path(kind)
                .valueStream()
                .map(each -> each.path("name").asText())
                .toList();
    }

    /** Reads the events that a request to {@code /events} matches, in log order, up to and including a position. */
    public static void log(ApiClient client, ApiCall request, String last, Consumer<JsonObject> each) {
        log(client, request, null, last, each);
    }

    /** Reads as the other {@code log} does, from a position on. */
    public static void log(
            ApiClient client, ApiCall request, @Nullable String from, String last, Consumer<JsonObject> each) {
        events(client, request, from, Long.MAX_VALUE, event -> {
            boolean within = event.text("position").compareTo(last) <= 0;
            if (within) {
                each.accept(event);
            }
            return within;
        });
    }

    /** Reads events of a stream or of the log, until the limit is reached or the caller returns false. */
    public static void events(
            ApiClient client, ApiCall request, @Nullable String from, long limit, Predicate<JsonObject> wantsMore) {
        String next = from;
        for (long left = limit; left > 0; ) {
            ResultPage page = client.persist(
                            request.with("from", next).with("limit", Math.min(left, Limits.PAGE_ITEMS)))
                    .as(ResultPage.class);
            if (!page.items().stream().allMatch(wantsMore) || page.end()) {
                return;
            }
            left -= page.items().size();
            next = JsonObject.text(requireNonNull(page.next()));
        }
    }

    /** Reads a collection's stored entries, each as {@code {key, expiresAt, document}}. */
    public static void entries(ApiClient client, String collection, Consumer<JsonObject> each) {
        ApiCall request = ApiCall.get("collections", collection, "entries").with("limit", Limits.APPEND_EVENTS);
        String cursor = null;
        do {
            ResultPage page = client.persist(request.with("cursor", cursor)).as(ResultPage.class);
            page.items().forEach(each);
            cursor = page.cursor();
        } while (cursor != null);
    }
}
