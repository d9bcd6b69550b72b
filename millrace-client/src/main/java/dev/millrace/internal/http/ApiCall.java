package dev.millrace.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.limit.Names;
import dev.millrace.internal.wire.Protocol;
import dev.millrace.internal.wire.WireJson;
import dev.millrace.json.Json;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One call of the HTTP API.
 *
 * @param path encoded
 * @param query encoded; empty for none
 * @param allowance how long the server may take beyond the client's time limit
 */
public record ApiCall(
        String method,
        String path,
        String query,
        Map<String, String> headers,
        @Nullable Json body,
        Duration allowance,
        Effect effect) {
    /** Stands for as long as the server needs. */
    public static final Duration UNLIMITED = Duration.ofDays(365);

    /** What sending a call again would do. */
    public enum Effect {
        /** It only reads. */
        NONE,
        /** It counts once, however often and however late it arrives. It is also repeated while a store is down. */
        IDEMPOTENT,
        /** It could count twice, or undo a later call. */
        EACH_TIME
    }

    public static ApiCall get(String... path) {
        return of("GET", path);
    }

    public static ApiCall post(String... path) {
        return of("POST", path);
    }

    /** Makes a request to the path of these segments, each of which is taken literally. */
    public static ApiCall of(String method, String... path) {
        var target = new StringBuilder();
        for (String segment : path) {
            target.append('/').append(encode(Names.checkId("name or id", segment)));
        }
        return new ApiCall(
                method,
                target.toString(),
                "",
                Map.of(),
                null,
                Duration.ZERO,
                method.equals("GET") ? Effect.NONE : Effect.EACH_TIME);
    }

    /** Adds a query parameter, unless its value is null. */
    public ApiCall with(String name, @Nullable Object value) {
        if (value == null) {
            return this;
        }
        String longer = (query.isEmpty() ? "" : query + "&") + name + "=" + encode(value.toString());
        return new ApiCall(method, path, longer, headers, body, allowance, effect);
    }

    /** Adds a query parameter once for each value. */
    public ApiCall withEach(String name, Collection<?> values) {
        ApiCall call = this;
        for (Object value : values) {
            call = call.with(name, value);
        }
        return call;
    }

    public ApiCall withHeader(String name, String value) {
        var more = new HashMap<>(headers);
        more.put(name, value);
        return new ApiCall(method, path, query, more, body, allowance, effect);
    }

    public ApiCall withBody(Object value) {
        return new ApiCall(method, path, query, headers, WireJson.write(value), allowance, effect);
    }

    /** Lets the server take so much longer. */
    public ApiCall allowing(Duration more) {
        return new ApiCall(method, path, query, headers, body, allowance.plus(more), effect);
    }

    public ApiCall withEffect(Effect other) {
        return new ApiCall(method, path, query, headers, body, allowance, other);
    }

    /** Returns whether it names the level of the API that it needs. */
    boolean namesLevel() {
        return query.startsWith(Protocol.LEVEL_PARAMETER + "=");
    }

    /** Half of a surrogate pair becomes U+FFFD, as it does in a query's values. The JDK would make it a question mark. */
    private static String encode(String text) {
        int[] points = text.codePoints()
                .map(point -> Character.getType(point) == Character.SURROGATE ? 0xFFFD : point)
                .toArray();
        return URLEncoder.encode(new String(points, 0, points.length), UTF_8).replace("+", "%20");
    }
}
