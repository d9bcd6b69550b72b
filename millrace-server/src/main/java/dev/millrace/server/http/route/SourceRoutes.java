package dev.millrace.server.http.route;

import dev.millrace.api.MillraceApi;
import dev.millrace.internal.wire.SourceJson;
import dev.millrace.server.http.message.AccessRole;
import dev.millrace.server.http.message.ApiRequest;
import dev.millrace.server.http.message.BufferedReply;
import dev.millrace.server.http.message.Route;
import dev.millrace.source.SourceControl;
import dev.millrace.source.SourceStatus;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Operating the sources. */
record SourceRoutes(MillraceApi millrace) {

    List<Route> routes() {
        return List.of(
                Route.get(
                        "/sources",
                        AccessRole.READ,
                        call -> BufferedReply.json(Map.of(
                                "sources",
                                millrace.sources().stream().map(SourceJson::of).toList()))),
                Route.get(
                        "/sources/{name}",
                        AccessRole.READ,
                        call -> status(control(call).status())),
                Route.delete("/sources/{name}", AccessRole.ADMIN, this::drop),
                verb("pause", SourceControl::pause),
                verb("resume", SourceControl::resume),
                verb("rescan", SourceControl::rescan));
    }

    private Route verb(String name, Function<SourceControl, SourceStatus> action) {
        return Route.post("/sources/{name}/" + name, AccessRole.ADMIN, call -> status(action.apply(control(call))));
    }

    private BufferedReply drop(ApiRequest call) {
        control(call).drop();
        return BufferedReply.noContent();
    }

    private SourceControl control(ApiRequest call) {
        return millrace.sourceControl(call.path("name"));
    }

    private static BufferedReply status(SourceStatus status) {
        return BufferedReply.json(SourceJson.of(status));
    }
}
