package dev.millrace.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.limit.Names;
import dev.millrace.json.Json;
import java.net.URLEncoder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One call of the HTTP API.
 *
 * @param target the encoded path and query
 * @param timeout how long the answer may take to begin
 */
public record ApiCall(
        String method, String target, @Nullable Json body, Duration timeout) {
    private static final Duration TIMEOUT = Duration.ofSeconds(45);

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
        return new ApiCall(method, target.toString(), null, TIMEOUT);
    }

    /** Adds a query parameter, unless its value is null. */
    public ApiCall with(String name, @Nullable Object value) {
        if (value == null) {
            return this;
        }
        String parameter = (target.contains("?") ? "&" : "?") + name + "=" + encode(value.toString());
        return new ApiCall(method, target + parameter, body, timeout);
    }

    public ApiCall withBody(Object value) {
        return new ApiCall(method, target, Json.of(value), timeout);
    }

    /** Lets the server take as long as it needs. */
    public ApiCall withoutTimeout() {
        return new ApiCall(method, target, body, Duration.ofDays(365));
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
