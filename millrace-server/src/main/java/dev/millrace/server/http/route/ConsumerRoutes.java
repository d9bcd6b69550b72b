package dev.millrace.server.http.route;

import dev.millrace.api.MillraceApi;
import dev.millrace.consumer.ConsumerControl;
import dev.millrace.consumer.ConsumerStatus;
import dev.millrace.log.Position;
import dev.millrace.server.http.message.AccessRole;
import dev.millrace.server.http.message.ApiRequest;
import dev.millrace.server.http.message.BufferedReply;
import dev.millrace.server.http.message.HttpErrors;
import dev.millrace.server.http.message.Route;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Operating the consumers that applications run on the same stores. */
record ConsumerRoutes(MillraceApi millrace) {
    record ConsumerJson(
            String name,
            Position position,
            long lag,
            double lagSeconds,
            long heldStreams,
            boolean paused,
            @Nullable Double throttle,
            @Nullable String error) {
        static ConsumerJson of(ConsumerStatus status) {
            return new ConsumerJson(
                    status.name(),
                    status.position(),
                    status.lag(),
                    status.lagAge().toMillis() / 1000.0,
                    status.heldStreams(),
                    status.paused(),
                    status.throttle(),
                    status.error());
        }
    }

    List<Route> routes() {
        return List.of(
                Route.get("/consumers", AccessRole.READ, call -> all()),
                Route.get("/consumers/{name}", AccessRole.READ, call -> status(control(call))),
                Route.get("/consumers/{name}/problems", AccessRole.READ, this::problems)
                        .taking("limit"),
                Route.delete("/consumers/{name}", AccessRole.ADMIN, this::drop),
                verb("pause", (consumer, call) -> consumer.pause()),
                verb("resume", (consumer, call) -> consumer.resume()),
                verb(
                                "throttle",
                                (consumer, call) ->
                                        call.rate().ifPresentOrElse(consumer::throttle, consumer::unthrottle))
                        .taking("rate"),
                verb("reset", (consumer, call) -> consumer.reset(target(call))).taking("to"),
                verb("skip", (consumer, call) -> consumer.skip(heldStream(call)))
                        .taking("stream"));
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
        return BufferedReply.json(Map.of("problems", control(call).problems(call.limit())));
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

    private static String heldStream(ApiRequest call) {
        return call.text("stream")
                .orElseThrow(
                        () -> HttpErrors.invalid("stream is missing; give the key of one of the consumer's problems"));
    }

    private static BufferedReply status(ConsumerControl consumer) {
        return BufferedReply.json(ConsumerJson.of(consumer.status()));
    }
}
