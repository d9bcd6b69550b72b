package dev.millrace.server.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.failure.MillraceException;
import java.net.URLDecoder;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The ids in a request's path and the parameters of its query. They are decoded here, once and strictly: Javalin reads
 * bytes that are not UTF-8 as U+FFFD, which would make different ids one.
 */
final class Target {
    private final Map<String, String> segments = new HashMap<>();
    private final Map<String, String> parameters = new HashMap<>();

    Target(Route route, String rawPath, @Nullable String rawQuery) {
        String[] names = route.path().split("/", -1);
        String[] given = rawPath.split("/", names.length);
        for (int i = 0; i < names.length; i++) {
            if (names[i].startsWith("{") || names[i].startsWith("<")) {
                segments.put(names[i].substring(1, names[i].length() - 1), decode(given[i].replace("+", "%2B")));
            }
        }
        for (String pair : Objects.toString(rawQuery, "").split("&", -1)) {
            if (!pair.isEmpty()) {
                addParameter(route, pair.split("=", 2));
            }
        }
    }

    static MillraceException malformed() {
        return Problems.invalid("the address is not percent-encoded UTF-8; write a % of its own as %25");
    }

    String segment(String name) {
        return requireNonNull(segments.get(name));
    }

    Optional<String> parameter(String name) {
        return Optional.ofNullable(parameters.get(name));
    }

    private void addParameter(Route route, String[] pair) {
        String name = decode(pair[0]);
        if (!route.parameters().contains(name)) {
            throw Problems.unknown("query parameter", name, route.parameters());
        }
        if (parameters.put(name, pair.length == 2 ? decode(pair[1]) : "") != null) {
            throw Problems.invalid("the query has " + name + " twice; give it once");
        }
    }

    private static String decode(String raw) {
        try {
            String bytes = URLDecoder.decode(new String(raw.getBytes(UTF_8), ISO_8859_1), ISO_8859_1);
            return UTF_8.newDecoder().decode(ISO_8859_1.encode(bytes)).toString();
        } catch (IllegalArgumentException | CharacterCodingException e) {
            throw malformed();
        }
    }
}
