package dev.millrace.server.http.route;

import dev.millrace.ClientSupport;
import dev.millrace.json.Json;
import dev.millrace.server.http.message.AccessRole;
import dev.millrace.server.http.message.ApiRequest;
import dev.millrace.server.http.message.BodyObject;
import dev.millrace.server.http.message.BodyObject.Allowed;
import dev.millrace.server.http.message.BufferedReply;
import dev.millrace.server.http.message.Route;
import java.util.List;
import java.util.function.Consumer;

/** What a backup reads of the consumers, and what a restore writes. */
record CheckpointRoutes(ClientSupport millrace) {

    List<Route> routes() {
        return List.of(
                Route.get("/checkpoints", AccessRole.READ, call -> BufferedReply.json(millrace.savedConsumers())),
                Route.post(
                                "/checkpoints",
                                AccessRole.ADMIN,
                                call -> restore(call, "consumers", millrace::restoreConsumers))
                        .withBody(),
                Route.get(
                                "/checkpoints/erasures",
                                AccessRole.READ,
                                call -> BufferedReply.json(millrace.savedErasures(
                                        call.number("from").orElse(0L))))
                        .taking("from"),
                Route.post(
                                "/checkpoints/erasures",
                                AccessRole.ADMIN,
                                call -> restore(call, "request", millrace::restoreErasure))
                        .withBody());
    }

    private static BufferedReply restore(ApiRequest call, String property, Consumer<Json> store) {
        BodyObject body = call.body().object(Allowed.of(property));
        store.accept(body.json(property).orElseThrow(() -> body.missing(property)));
        return BufferedReply.noContent();
    }
}
