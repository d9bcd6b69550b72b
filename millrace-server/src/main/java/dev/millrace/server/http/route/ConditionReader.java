package dev.millrace.server.http.route;

import dev.millrace.failure.Code;
import dev.millrace.json.Json;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.Criteria;
import dev.millrace.log.Expected;
import dev.millrace.log.Position;
import dev.millrace.server.http.message.ApiRequest;
import dev.millrace.server.http.message.BodyObject;
import dev.millrace.server.http.message.BodyObject.Allowed;
import dev.millrace.server.http.message.ChunkedBuffer;
import dev.millrace.server.http.message.RequestBody;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads the queries and conditions of one request's body. Whatever is unclear is refused, since it might guard nothing. */
public final class ConditionReader {
    static final Allowed ITEM = Allowed.of("types", "tags");
    static final Allowed CONDITION = Allowed.of("after", "stream", "expected").withList("query", ITEM);

    /** Bounds the memory that a body of many short names takes. */
    private static final int MOST_NAMES = 40_000;

    private int names;

    /** Reads a query that stands by itself. */
    public static Criteria query(Json query) {
        var body = new RequestBody(
                new ChunkedBuffer().add(Json.of(Map.of("query", query)).bytes()));
        return new ConditionReader().query(body.object(CONDITION));
    }

    /** Reads {@code condition} and {@code conditions}, which must all hold. */
    List<AppendCondition> conditions(BodyObject body) {
        List<BodyObject> listed = body.has("conditions") ? body.list("conditions") : List.of();
        return Stream.concat(body.object("condition").stream(), listed.stream())
                .map(this::condition)
                .toList();
    }

    /** Reads {@code query}. With no item it takes all events, as the specification says. */
    Criteria query(BodyObject owner) {
        List<Criteria.Item> items = owner.list("query").stream().map(this::item).toList();
        return items.isEmpty() ? Criteria.ALL : Criteria.of(items);
    }

    static Position after(BodyObject owner) {
        return owner.text("after")
                .map(text -> ApiRequest.position(owner.path("after"), text))
                .orElse(Position.START);
    }

    static Expected expected(BodyObject owner) {
        String expected = owner.spelling("expected").orElse("any");
        return switch (expected) {
            case "any" -> Expected.any();
            case "none" -> Expected.none();
            case "exists" -> Expected.exists();
            default ->
                ApiRequest.wholeNumber(expected)
                        .map(Expected::version)
                        .orElseThrow(() ->
                                owner.wrong("expected", "\"any\", \"none\", \"exists\" or the stream's last version"));
        };
    }

    private AppendCondition condition(BodyObject condition) {
        if (!condition.has("stream") && !condition.has("expected")) {
            return AppendCondition.noMatch(query(condition), after(condition));
        }
        for (String property : List.of("query", "after")) {
            if (condition.has(property)) {
                throw condition.wrong(
                        property,
                        "left out beside stream or expected; give a query and a stream each its own item of conditions");
            }
        }
        String stream = condition.requiredText("stream");
        if (condition.json("expected").isEmpty()) {
            throw condition.missing("expected");
        }
        Expected expected = expected(condition);
        return condition.locating(() -> AppendCondition.stream(stream, expected));
    }

    private Criteria.Item item(BodyObject item) {
        List<String> types = item.texts("types");
        List<String> tags = item.texts("tags");
        names += types.size() + tags.size();
        if (names > MOST_NAMES) {
            throw Code.TOO_LARGE.failure("the body's queries name over 40,000 types and tags; name fewer");
        }
        return item.locating(() -> new Criteria.Item(new HashSet<>(types), new LinkedHashSet<>(tags)));
    }
}
