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
public record Request(
        String method, String target, @Nullable Json body, Duration timeout) {
    private static final Duration TIMEOUT = Duration.ofSeconds(45);

    public static Request get(String... path) {
        return of("GET", path);
    }

    public static Request post(String... path) {
        return of("POST", path);
    }

    /** Makes a request to the path of these segments, each of which is taken literally. */
    public static Request of(String method, String... path) {
        var target = new StringBuilder();
        for (String segment : path) {
            target.append('/').append(encode(Names.checkId("name or id", segment)));
        }
        return new Request(method, target.toString(), null, TIMEOUT);
    }

    /** Adds a query parameter, unless its value is null. */
    public Request with(String name, @Nullable Object value) {
        if (value == null) {
            return this;
        }
        String parameter = (target.contains("?") ? "&" : "?") + name + "=" + encode(value.toString());
        return new Request(method, target + parameter, body, timeout);
    }

    public Request withBody(Object value) {
        return new Request(method, target, Json.of(value), timeout);
    }

    /** Lets the server take as long as it needs. */
    public Request withoutTimeout() {
        return new Request(method, target, body, Duration.ofDays(365));
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
