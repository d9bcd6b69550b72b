package dev.millrace.server.http;

import static java.util.Objects.requireNonNull;

import dev.millrace.collection.PreconditionFailedException;
import io.javalin.http.Context;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;

/**
 * Takes each request through the same steps: check the caller, receive the body, run the handler, send the answer.
 *
 * <p>Only the handler occupies a thread, and handlers are counted. Receiving and sending, whose speed the client
 * decides, occupy only bytes, and those are counted too. Open routes are outside both counts, so probes always answer.
 */
final class Exchanges {
    private final Access access;
    private final Duration patience;
    private final MeterRegistry meters;
    private final ByteBudget bodies;
    private final ByteBudget replies;
    private final Map<Role, Semaphore> handlers = new EnumMap<>(Role.class);

    Exchanges(Access access, Capacity capacity, MeterRegistry meters) {
        this.access = access;
        this.patience = capacity.patience();
        this.meters = meters;
        this.bodies = budget("request", capacity.bodyBytes(), meters);
        this.replies = budget("reply", capacity.replyBytes(), meters);
        for (Role role : EnumSet.range(Role.READ, Role.ADMIN)) {
            handlers.put(role, new Semaphore(capacity.requests()));
        }
    }

    void serve(Route route, Context context) {
        var exchange = new Exchange(route, context);
        context.future(() -> exchange.respond(exchange::answer));
    }

    /** Refuses a request that matches no route. Only a caller who could read learns that it does not. */
    void refuse(Context context, Reply refusal) {
        var exchange = new Exchange(Route.get("unmatched", Role.READ, call -> refusal), context);
        context.future(() -> exchange.respond(() -> CompletableFuture.completedFuture(refusal)));
    }

    private static ByteBudget budget(String kind, long bytes, MeterRegistry meters) {
        var budget = new ByteBudget(bytes);
        Gauge.builder("millrace.http.held", budget, ByteBudget::used)
                .description("Bytes of bodies in flight")
                .baseUnit("bytes")
                .tag("kind", kind)
                .register(meters);
        return budget;
    }

    private final class Exchange {
        private final Route route;
        private final Context context;

        private final ByteBudget.Share replyShare = replies.share();
        private final Timer.Sample sample = Timer.start(meters);
        private final EndPoint connection;
        private final BodyReceiver receiver;

        Exchange(Route route, Context context) {
            this.route = route;
            this.context = context;
            ByteBudget.Share bodyShare = bodies.share();
            this.receiver = new BodyReceiver(context.req(), bodyShare, new Pace(patience));
            Request request = ServletContextRequest.getServletContextRequest(context.req());
            this.connection = request.getConnectionMetaData().getConnection().getEndPoint();
            Request.addCompletionListener(request, failure -> {
                bodyShare.release();
                replyShare.release();
            });
        }

        CompletableFuture<Void> respond(Supplier<CompletableFuture<Answer>> answer) {
            return admit(answer)
                    .exceptionally(Problems::of)
                    .thenCompose(this::send)
                    .thenCompose(sent -> receiver.discardRest())
                    .exceptionally(failure -> {
                        connection.close(failure);
                        return null;
                    });
        }

        CompletableFuture<Answer> answer() {
            var target = new Target(route, context.path(), context.queryString());
            if (route.role() == Role.ANYONE) {
                return CompletableFuture.completedFuture(run(target, new Body(new Chunks())));
            }
            return receiver.receive().thenApply(bytes -> {
                try {
                    return runCounted(target, new Body(bytes));
                } finally {
                    receiver.release();
                }
            });
        }

        private CompletableFuture<Answer> admit(Supplier<CompletableFuture<Answer>> answer) {
            try {
                access.check(route.role(), context);
                return answer.get();
            } catch (RuntimeException e) {
                return CompletableFuture.failedFuture(e);
            }
        }

        private Answer runCounted(Target target, Body body) {
            Semaphore free = requireNonNull(handlers.get(route.role()));
            if (!free.tryAcquire()) {
                throw Problems.overloaded("requests in flight");
            }
            try {
                return hold(run(target, body));
            } catch (PreconditionFailedException withDocument) {
                return hold(Problems.of(withDocument));
            } finally {
                free.release();
            }
        }

        private Answer run(Target target, Body body) {
            if (!route.takesBody() && !body.isEmpty()) {
                body.members(Members.Shape.of());
            }
            return route.handler().apply(new Call(context, connection, target, body));
        }

        /** Counts an answer's bytes. One that reports a change cannot be swapped for "nothing was done". */
        private Answer hold(Answer answer) {
            if (answer.size() == 0 || (route.role() != Role.READ && answer.status() < 300)) {
                replyShare.take(answer.size());
            } else if (!replyShare.tryTake(answer.size())) {
                throw Problems.overloaded("bytes of replies that clients have yet to take");
            }
            return answer;
        }

        private CompletableFuture<Void> send(Answer answer) {
            sample.stop(meters.timer(
                    "millrace.http.requests",
                    "method",
                    route.method().name(),
                    "route",
                    route.path(),
                    "status",
                    Integer.toString(answer.status())));
            context.header("X-Content-Type-Options", "nosniff");
            context.header("Cache-Control", "no-store");
            if (!receiver.isWhole()) {
                context.header("Connection", "close");
            }
            return answer.send(context.res(), new Pace(patience));
        }
    }
}
