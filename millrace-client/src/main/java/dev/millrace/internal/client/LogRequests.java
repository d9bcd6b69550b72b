package dev.millrace.internal.client;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.event.Blank;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.http.ApiCall;
import dev.millrace.internal.limit.Names;
import dev.millrace.json.Json;
import dev.millrace.log.Append;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.Criteria;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Payload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The JSON of appends, conditions and queries of the log. A type is sent with all the names that it has been stored under. */
record LogRequests(EventMapping mapping) {
    Map<String, Object> of(List<Append> appends, List<AppendCondition> conditions) {
        return Map.of(
                "appends",
                appends.stream().map(LogRequests::append).toList(),
                "conditions",
                conditions.stream().map(this::condition).toList());
    }

    List<Map<String, Set<String>>> of(Criteria query) {
        return query.items().stream()
                .map(item -> Map.of(
                        "types", mapping.toStored(new Filter("", item.types())).types(), "tags", item.tags()))
                .toList();
    }

    /** Adds a filter that takes at least all that the given one does. */
    ApiCall filtered(ApiCall call, Filter filter) {
        String prefix = filter.streamPrefix();
        // No event has a type that is no id, nor can such a type be sent.
        Set<String> types = mapping.toStored(filter).types();
        return call.with("stream", filter.stream())
                .with("streams", Names.isId(prefix + "x") && !prefix.isEmpty() ? prefix : null)
                .withEach("type", types.stream().filter(Names::isId).toList())
                .withEach("tag", filter.tags());
    }

    private Map<String, Object> condition(AppendCondition condition) {
        if (condition instanceof AppendCondition.NoMatch noMatch) {
            return Map.of("query", of(noMatch.query()), "after", noMatch.after());
        }
        var guard = (AppendCondition.StreamIs) condition;
        return Map.of("stream", guard.stream().value(), "expected", expected(guard.expected()));
    }

    private static Map<String, Object> append(Append append) {
        return Map.of(
                "stream",
                append.stream().value(),
                "expected",
                expected(append.expected()),
                "events",
                append.events().stream().map(LogRequests::event).toList());
    }

    private static Object expected(Expected expected) {
        return expected instanceof Expected.Exactly exactly ? exactly.last().value() : expected.toString();
    }

    private static Map<String, Object> event(NewEvent event) {
        Map<String, Object> json = new HashMap<>(Map.of("id", requireNonNull(event.id()), "type", event.type()));
        Payload payload = event.payload();
        Blank blank = Blank.of(payload);
        if (blank != null) {
            json.put(blank.hasExpired() ? "expired" : "erased", true);
        } else if (payload.isBinary()) {
            json.put("dataBase64", payload.bytes());
        } else {
            json.put("data", payload.json());
        }
        if (!event.metadata().equals(Json.EMPTY_OBJECT)) {
            json.put("metadata", event.metadata());
        }
        if (!event.tags().isEmpty()) {
            json.put("tags", event.tags());
        }
        if (event.time() != null) {
            json.put("time", event.time().toString());
        }
        return json;
    }
}
