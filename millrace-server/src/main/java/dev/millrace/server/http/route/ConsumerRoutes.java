package dev.millrace.server.http.route;

import dev.millrace.api.MillraceApi;
import dev.millrace.consumer.ConsumerControl;
import dev.millrace.internal.http.ApiCall;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.wire.ConsumerJson;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.server.http.message.AccessRole;
import dev.millrace.server.http.message.ApiRequest;
import dev.millrace.server.http.message.BufferedReply;
import dev.millrace.server.http.message.HttpErrors;
import dev.millrace.server.http.message.Route;
import dev.millrace.view.Problem;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Operating the consumers that applications run on the same stores. */
record ConsumerRoutes(MillraceApi millrace) {

    List<Route> routes() {
        return List.of(
                Route.get("/consumers", AccessRole.READ, call -> all()),
                Route.get("/consumers/{name}", AccessRole.READ, this::awaitStatus)
                        .taking("wait"),
                Route.get("/consumers/{name}/problems", AccessRole.READ, this::problems)
                        .taking("limit", "cursor"),
                Route.delete("/consumers/{name}", AccessRole.ADMIN, this::drop),
                verb("pause", (consumer, call) -> consumer.pause()),
                verb("resume", (consumer, call) -> consumer.resume()),
                verb(
                                "throttle",
                                (consumer, call) ->
                                        call.rate().ifPresentOrElse(consumer::throttle, consumer::unthrottle))
                        .taking("rate"),
                verb("reset", (consumer, call) -> consumer.reset(target(call))).taking("to"),
                verb("skip", ConsumerRoutes::skip).taking("stream", "eventStream", "eventVersion"));
    }

    private Route verb(String name, BiConsumer<ConsumerControl, ApiRequest> action) {
        return Route.post("/consumers/{name}/" + name, AccessRole.ADMIN, call -> {
            ConsumerControl consumer = control(call);
            action.accept(consumer, call);
            return status(consumer);
        });
    }

    private BufferedReply all() {
        return BufferedReply.json(Map.of(
                "consumers", millrace.consumers().stream().map(ConsumerJson::of).toList()));
    }

    private BufferedReply problems(ApiRequest call) {
        return BufferedReply.json(control(call).problems(call.text("cursor").orElse(null), call.limit()));
    }

    private BufferedReply awaitStatus(ApiRequest call) {
        ConsumerControl consumer = control(call);
        call.text("wait")
                .map(text -> ApiRequest.duration("wait", text))
                .ifPresent(wait -> consumer.awaitCaughtUp(Collections.min(List.of(wait, ApiCall.UNLIMITED))));
        return status(consumer);
    }

    private BufferedReply drop(ApiRequest call) {
        control(call).drop();
        return BufferedReply.noContent();
    }

    private ConsumerControl control(ApiRequest call) {
        return millrace.consumer(call.path("name"));
    }

    private static Position target(ApiRequest call) {
        String to =
                call.text("to").orElseThrow(() -> HttpErrors.invalid("to is missing; give start, head or a position"));
        return switch (to) {
            case "start" -> Position.START;
            case "head" -> Position.END;
            default -> ApiRequest.position("to", to);
        };
    }

    private static void skip(ConsumerControl consumer, ApiRequest call) {
        String held = heldStream(call);
        Optional<Long> version = call.guard("eventVersion");
        Optional<String> stream = call.text("eventStream");
        if (version.isPresent()) {
            consumer.skip(new Problem(
                    held,
                    new StreamId(Names.checkId("eventStream", stream.orElse(held))),
                    new Version(version.get()),
                    ""));
        } else if (stream.isPresent()) {
            throw HttpErrors.invalid("eventVersion is missing; give it with eventStream, as a problem has them");
        } else {
            consumer.skip(held);
        }
    }

    private static String heldStream(ApiRequest call) {
        return call.text("stream")
                .orElseThrow(
                        () -> HttpErrors.invalid("stream is missing; give the key of one of the consumer's problems"));
    }

    private static BufferedReply status(ConsumerControl consumer) {
        return BufferedReply.json(ConsumerJson.of(consumer.status()));
    }
}
