package dev.millrace.server.http.route;

import dev.millrace.ClientSupport;
import dev.millrace.failure.Code;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.server.http.message.AccessRole;
import dev.millrace.server.http.message.ApiRequest;
import dev.millrace.server.http.message.BufferedReply;
import dev.millrace.server.http.message.HttpLimits;
import dev.millrace.server.http.message.Route;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;

/** The log for subscribers that keep their own place, and ask for one batch at a time. */
final class PollRoutes {
    private final ClientSupport clients;
    private final BooleanSupplier isStopping;
    private final ReadPermits batches;

    /** A poll that waits holds a thread, so only some may. The others are answered at once. */
    private final Semaphore waits;

    PollRoutes(ClientSupport clients, HttpLimits limits, BooleanSupplier isStopping) {
        this.clients = clients;
        this.isStopping = isStopping;
        this.batches = ReadPermits.forItems(limits);
        this.waits = new Semaphore(limits.requests());
    }

    List<Route> routes() {
        return List.of(Route.get("/events/next", AccessRole.READ, this::poll)
                .taking("after", "since", "log", "wait", "stream", "streams", "types", "type", "tag")
                .asQuery());
    }

    private BufferedReply poll(ApiRequest call) {
        Filter filter = call.filter();
        Position after = position(call, "after");
        Position since = position(call, "since");
        if (call.text("log").filter(id -> !id.equals(clients.logId())).isPresent()) {
            throw Code.UNKNOWN_POSITION.failure(
                    "this server has another log than the one that was being read; check the URL, or read again from the start or from the head");
        }
        Duration patience = ApiRequest.freshness(name -> name.equals("wait") ? call.text(name) : Optional.empty())
                .patience();
        ReadScope.current().endWhen(isStopping);
        boolean mayWait = waits.tryAcquire();
        try {
            return batches.take(
                    () -> BufferedReply.json(clients.poll(filter, after, since, mayWait ? patience : Duration.ZERO)));
        } finally {
            waits.release(mayWait ? 1 : 0);
        }
    }

    private static Position position(ApiRequest call, String name) {
        return call.text(name).map(text -> ApiRequest.position(name, text)).orElse(Position.START);
    }
}
