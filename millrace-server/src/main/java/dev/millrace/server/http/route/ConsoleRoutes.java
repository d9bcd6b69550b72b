package dev.millrace.server.http.route;

import dev.millrace.server.http.message.AccessRole;
import dev.millrace.server.http.message.BufferedReply;
import dev.millrace.server.http.message.HttpErrors;
import dev.millrace.server.http.message.Route;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The console's files, from the class path. They hold no data, so they need no token. */
final class ConsoleRoutes {
    private static final Pattern FILE = Pattern.compile("(?:[\\w-]+/)*[\\w-]+\\.(\\w+)");
    private static final Map<String, String> CONTENT_TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "svg", "image/svg+xml");
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
            + "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    private ConsoleRoutes() {}

    static List<Route> routes() {
        return List.of(
                Route.get("/", AccessRole.ANYONE, call -> file("index.html")),
                Route.get("/console/<file>", AccessRole.ANYONE, call -> file(call.path("file"))));
    }

    private static BufferedReply file(String name) {
        Matcher file = FILE.matcher(name);
        String contentType = name.length() < 200 && file.matches() ? CONTENT_TYPES.get(file.group(1)) : null;
        try (InputStream in =
                contentType == null ? null : ConsoleRoutes.class.getResourceAsStream("/console/" + name)) {
            if (contentType == null || in == null) {
                throw HttpErrors.notFound("the console has no such file; open / for the console");
            }
            return BufferedReply.of(contentType, in.readAllBytes())
                    .withHeader("Content-Security-Policy", POLICY)
                    .withHeader("Referrer-Policy", "no-referrer");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
