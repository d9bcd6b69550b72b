package dev.millrace.server.http.message;

import dev.millrace.failure.Code;
import dev.millrace.internal.wire.Protocol;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import org.eclipse.jetty.util.Fields;
import org.eclipse.jetty.util.UrlEncoded;
import org.jspecify.annotations.Nullable;

/**
 * The ids in a request's path and the parameters of its query, decoded strictly. A lenient decoder reads bytes that are
 * not UTF-8 as U+FFFD, which would make different ids equal.
 */
public final class RequestTarget {
    /** These may hold any separator, so several are given one by one. */
    private static final Set<String> REPEATABLE = Set.of("tag", "type", "facet");

    private final Matcher rawPath;
    private final Fields parameters;

    /** @param rawPath has matched the route, with a named group for each variable */
    public RequestTarget(Route route, Matcher rawPath, @Nullable String rawQuery) {
        this.rawPath = rawPath;
        parameters = decode(Objects.toString(rawQuery, ""));
        for (Fields.Field parameter : parameters) {
            if (parameter.getName().equals(Protocol.LEVEL_PARAMETER)) {
                checkLevel(parameter.getValue());
            } else if (!route.parameters().contains(parameter.getName())) {
                throw HttpErrors.unknown("query parameter", parameter.getName(), route.parameters());
            }
            if (parameter.hasMultipleValues() && !REPEATABLE.contains(parameter.getName())) {
                throw HttpErrors.invalid("the query has " + parameter.getName() + " twice; give it once");
            }
        }
    }

    String segment(String name) {
        return decodeSegment(rawPath.group(name));
    }

    List<String> parameters(String name) {
        return parameters.getValuesOrEmpty(name);
    }

    Optional<String> parameter(String name) {
        return Optional.ofNullable(parameters.getValue(name));
    }

    private static void checkLevel(String needed) {
        if (!needed.matches("\\d{1,9}") || Integer.parseInt(needed) > Protocol.LEVEL) {
            throw Code.INVALID_CONFIGURATION.failure("the call needs a later API than this server's, which has level "
                    + Protocol.LEVEL + "; upgrade the server to the client's release");
        }
    }

    /** Decodes a segment as a query's value, because Jetty's decoder for paths drops what follows a semicolon. */
    private static String decodeSegment(String raw) {
        return decode("id=" + raw.replace("+", "%2B").replace("&", "%26")).getValue("id");
    }

    private static Fields decode(String query) {
        var fields = new Fields(true);
        try {
            UrlEncoded.decodeUtf8To(query, 0, query.length(), fields::add, false, false, false);
        } catch (IllegalArgumentException e) {
            throw HttpErrors.invalid("the address is not percent-encoded UTF-8; write a % of its own as %25");
        }
        return fields;
    }
}
