package dev.millrace.server.http;

import dev.millrace.server.http.Refusal.Reason;
import io.javalin.config.JavalinConfig;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.javalin.http.MethodNotAllowedResponse;
import java.util.List;
import java.util.Map;

/** Hands the routes to Javalin, and takes back what matches none of them, so that it too passes the caller's check. */
record Routing(List<Route> routes, Exchanges exchanges) {

    void addTo(JavalinConfig config) {
        config.router.ignoreTrailingSlashes = false;
        config.http.prefer405over404 = true;
        for (Route route : routes) {
            config.routes.addHttpHandler(route.method(), route.path(), context -> exchanges.serve(route, context));
            if (route.method().equals(HandlerType.GET)) {
                // Left to itself, Javalin answers HEAD with 200 and asks nobody.
                config.routes.head(route.path(), context -> exchanges.serve(route, context));
            }
        }
        config.routes.exception(
                HttpResponseException.class, (miss, context) -> exchanges.refuse(context, unmatched(miss)));
        // Javalin decodes a matched path for itself, and throws this at a malformed escape.
        config.routes.exception(
                IllegalArgumentException.class,
                (fault, context) -> exchanges.refuse(context, Problems.of(Target.malformed())));
    }

    private static Reply unmatched(HttpResponseException miss) {
        if (miss instanceof MethodNotAllowedResponse) {
            String allowed = String.join(", ", miss.getDetails().values());
            return Problems.of(Reason.METHOD_NOT_ALLOWED, "this path takes only " + allowed, Map.of())
                    .withHeader("Allow", allowed);
        }
        return Problems.of(Problems.notFound(
                "there is no such route; see /openapi.json, and percent-encode any / in an id or key"));
    }
}
