package dev.millrace.server.http;

import static java.util.Objects.requireNonNull;

import dev.millrace.collection.PreconditionFailedException;
import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.wire.Protocol;
import dev.millrace.server.http.message.AccessRole;
import dev.millrace.server.http.message.ApiRequest;
import dev.millrace.server.http.message.ApiResponse;
import dev.millrace.server.http.message.BodyObject;
import dev.millrace.server.http.message.BufferedReply;
import dev.millrace.server.http.message.ChunkedBuffer;
import dev.millrace.server.http.message.HttpErrors;
import dev.millrace.server.http.message.HttpLimits;
import dev.millrace.server.http.message.HttpRefusal.HttpCode;
import dev.millrace.server.http.message.RequestBody;
import dev.millrace.server.http.message.RequestTarget;
import dev.millrace.server.http.message.Route;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * Takes each request through the same steps: find its route, check the caller, read the body, run the route, send the
 * answer.
 *
 * <p>Only running a route occupies a thread, and those threads are limited for each role, and for queries. Reading and sending, whose speed
 * the client decides, occupy only bytes, which are limited too. (Jetty's {@code QoSHandler} counts all the steps, so slow
 * clients could fill it.) Routes that need no token are outside both limits, so probes always answer.
 */
final class ApiHandler extends Handler.Abstract {
    private final Map<Route, Pattern> routes = new LinkedHashMap<>();
    private final Map<AccessRole, Semaphore> running = new EnumMap<>(AccessRole.class);
    private final Semaphore queries;
    private final AccessControl access;
    private final Duration idleTimeout;
    private final MeterRegistry meters;
    private final ByteBudget bodies;
    private final ByteBudget replies;

    ApiHandler(List<Route> routes, AccessControl access, HttpLimits limits, MeterRegistry meters) {
        routes.forEach(route -> this.routes.put(route, route.pattern()));
        this.access = access;
        this.idleTimeout = limits.idleTimeout();
        this.meters = meters;
        this.bodies = measured("request", new ByteBudget(limits.bodyBytes()), meters);
        this.replies = measured("reply", limits.reads(), meters);
        this.queries = new Semaphore(limits.queries());
        for (AccessRole role : EnumSet.range(AccessRole.READ, AccessRole.ADMIN)) {
            running.put(role, new Semaphore(limits.requests()));
        }
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        // The server's own work has no time limit. A pending read or write still times out.
        request.addIdleTimeoutListener(timeout -> false);
        callback.completeWith(route(request, response));
        return true;
    }

    private CompletableFuture<?> route(Request request, Response response) {
        String path = String.valueOf(request.getHttpURI().getPath());
        if (!path.startsWith("/") || request.getHeaders().contains("Sec-WebSocket-Version")) {
            return refuse(
                    request,
                    response,
                    HttpErrors.of(
                            HttpErrors.invalid("the request is not a plain HTTP call to a path; see /openapi.json")));
        }
        String method = request.getMethod().equals("HEAD") || standsForGet(request) ? "GET" : request.getMethod();
        var allowed = new StringJoiner(", ");
        for (Map.Entry<Route, Pattern> each : routes.entrySet()) {
            Route route = each.getKey();
            Matcher match = each.getValue().matcher(path);
            if (match.matches()) {
                if (route.method().name().equals(method)) {
                    var exchange = new Exchange(route, request, response);
                    return exchange.respond(() -> exchange.answer(match));
                }
                allowed.add(
                        route.method() == HttpMethod.GET
                                ? "GET, HEAD"
                                : route.method().name());
            }
        }
        BufferedReply refusal = allowed.length() == 0
                ? HttpErrors.of(HttpErrors.notFound(
                        "there is no such route; see /openapi.json, and percent-encode any / in an id or key"))
                : HttpErrors.of(HttpCode.METHOD_NOT_ALLOWED, "this path takes only " + allowed, Map.of())
                        .withHeader("Allow", allowed.toString());
        return refuse(request, response, refusal);
    }

    private static boolean standsForGet(Request request) {
        return request.getMethod().equals("POST") && request.getHeaders().contains(Protocol.METHOD_OVERRIDE, "GET");
    }

    /** Refuses a request that matches no route. Only a caller who may read learns that it does not. */
    private CompletableFuture<?> refuse(Request request, Response response, BufferedReply refusal) {
        return new Exchange(Route.get("unmatched", AccessRole.READ, call -> refusal), request, response)
                .respond(() -> CompletableFuture.completedFuture(refusal));
    }

    private static ByteBudget measured(String kind, ByteBudget budget, MeterRegistry meters) {
        Gauge.builder("millrace.http.held", budget, ByteBudget::used)
                .description("Bytes of bodies in flight")
                .baseUnit("bytes")
                .tag("kind", kind)
                .register(meters);
        return budget;
    }

    private final class Exchange {
        private final Route route;
        private final Request request;
        private final Response response;
        private final BodyReceiver receiver;
        private final ByteBudget.Reservation replyShare = replies.share();
        private final Timer.Sample sample = Timer.start(meters);
        private AccessRole caller = AccessRole.ANYONE;

        Exchange(Route route, Request request, Response response) {
            this.route = route;
            this.request = request;
            this.response = response;
            this.receiver = new BodyReceiver(request, bodies.share(), idleTimeout);
        }

        CompletableFuture<?> respond(Supplier<CompletableFuture<ApiResponse>> answer) {
            return CompletableFuture.runAsync(() -> caller = access.check(route.role(), request), Runnable::run)
                    .thenCompose(admitted -> answer.get())
                    .exceptionally(HttpErrors::of)
                    .whenComplete((ready, failure) -> receiver.release())
                    .thenCompose(this::send)
                    .whenComplete((sent, failure) -> replyShare.release())
                    .thenCompose(sent -> receiver.discardRest());
        }

        CompletableFuture<ApiResponse> answer(Matcher path) {
            if (standsForGet(request) && route.role() != AccessRole.ANYONE) {
                return receiver.receive()
                        .thenApply(bytes -> runLimited(
                                new RequestTarget(route, path, queryIn(bytes)), new RequestBody(new ChunkedBuffer())));
            }
            var target = new RequestTarget(route, path, request.getHttpURI().getQuery());
            return route.role() == AccessRole.ANYONE
                    ? CompletableFuture.completedFuture(run(target, new RequestBody(new ChunkedBuffer())))
                    : receiver.receive().thenApply(bytes -> runLimited(target, new RequestBody(bytes)));
        }

        private String queryIn(ChunkedBuffer body) {
            String more =
                    new RequestBody(body).object(BodyObject.Allowed.of("query")).requiredText("query");
            return Objects.toString(request.getHttpURI().getQuery(), "") + "&" + more;
        }

        private ApiResponse runLimited(RequestTarget target, RequestBody body) {
            Semaphore free = route.isQuery() ? queries : requireNonNull(running.get(route.role()));
            if (!free.tryAcquire()) {
                throw HttpErrors.overloaded("requests in flight");
            }
            try {
                return reserve(route.role() == AccessRole.READ ? runRead(target, body) : run(target, body));
            } catch (PreconditionFailedException withDocument) {
                return reserve(HttpErrors.of(withDocument));
            } finally {
                free.release();
            }
        }

        /** Only a read stops when its client has gone. A change is seen through. */
        private ApiResponse runRead(RequestTarget target, RequestBody body) {
            ReadScope scope = ReadScope.open(replies, new ClientWatch(response));
            try (scope) {
                return run(target, body);
            }
        }

        private ApiResponse run(RequestTarget target, RequestBody body) {
            if (!route.takesBody() && !body.isEmpty()) {
                body.object(BodyObject.Allowed.of());
            }
            return route.handler().apply(new ApiRequest(request, target, body, caller));
        }

        /** Counts an answer's bytes. One that reports a change is sent even over the limit, as 429 means "nothing was done". */
        private ApiResponse reserve(ApiResponse answer) {
            if (answer.size() == 0 || (route.role() != AccessRole.READ && answer.status() < 300)) {
                replyShare.take(answer.size());
            } else if (!replyShare.tryTake(answer.size())) {
                throw HttpErrors.overloaded("bytes of replies that clients have yet to take");
            }
            return answer;
        }

        private CompletableFuture<Void> send(ApiResponse answer) {
            String status = Integer.toString(answer.status());
            sample.stop(meters.timer(
                    "millrace.http.requests",
                    "method",
                    route.method().name(),
                    "route",
                    route.path(),
                    "status",
                    status));
            response.getHeaders().put("X-Content-Type-Options", "nosniff").put("Cache-Control", "no-store");
            if (!receiver.isComplete()) {
                response.getHeaders().put("Connection", "close");
            }
            // A live stream is as slow as its events are rare, so it has no minimum rate.
            return answer.send(
                    answer instanceof BufferedReply ? new MinimumRate(idleTimeout).enforcedOn(response) : response);
        }
    }
}
