package dev.millrace.server.client;

import dev.millrace.internal.limit.Limits;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads more than fits in a page, one page at a time. */
public final class Scans {
    private Scans() {}

    /** Returns the position of the newest event. */
    public static String head(Client client) {
        return client.persist(Request.get("head")).get("position").text();
    }

    /** Returns the names of all {@code views} or all {@code collections}. */
    public static List<String> names(Client client, String kind) {
        return client.persist(Request.get(kind)).get(kind).elements().stream()
                .map(each -> each.get("name").text())
                .toList();
    }

    /** Hands over the events that a request to {@code /events} matches, in log order, up to and with a position. */
    public static void log(Client client, Request request, String last, Consumer<Value> each) {
        events(client, request, null, Long.MAX_VALUE, event -> {
            boolean within = event.get("position").text().compareTo(last) <= 0;
            if (within) {
                each.accept(event);
            }
            return within;
        });
    }

    /** Hands over up to so many events of a stream or of the log, for as long as the caller wants more. */
    public static void events(
            Client client, Request request, @Nullable String from, long limit, Predicate<Value> wantsMore) {
        String next = from;
        for (long left = limit; left > 0; ) {
            Value page = client.persist(request.with("from", next).with("limit", Math.min(left, Limits.PAGE_ITEMS)));
            List<Value> events = page.get("events").elements();
            if (!events.stream().allMatch(wantsMore) || page.get("end").isTrue()) {
                return;
            }
            left -= events.size();
            next = page.get("next").text();
        }
    }

    /** Hands over a collection's stored entries, each as {@code {key, expiresAt, document}}. */
    public static void entries(Client client, String collection, Consumer<Value> each) {
        Request request = Request.get("collections", collection, "entries").with("limit", Limits.APPEND_EVENTS);
        String cursor = null;
        do {
            Value page = client.persist(request.with("cursor", cursor));
            page.get("entries").elements().forEach(each);
            cursor = page.get("cursor").isNull() ? null : page.get("cursor").text();
        } while (cursor != null);
    }
}
