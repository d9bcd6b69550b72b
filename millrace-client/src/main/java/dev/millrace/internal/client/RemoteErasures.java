package dev.millrace.internal.client;

import dev.millrace.erasure.Erasure;
import dev.millrace.erasure.Erasures;
import dev.millrace.erasure.SiteStatus;
import dev.millrace.failure.Code;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.internal.http.ApiCall;
import dev.millrace.internal.limit.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Erases through a server. A request whose answer is lost is not repeated, since the second receipt would list nothing. */
record RemoteErasures(Server server) implements Erasures {
    private static final Backoff DONE_POLL = Backoff.ofMillis(20, 1_000);

    @Override
    public Erasure eraseStream(String stream) {
        return erase(Map.of("stream", Names.checkId("stream id", stream)));
    }

    @Override
    public Erasure eraseTag(String tag) {
        return erase(Map.of("tag", Names.checkId("tag", tag)));
    }

    @Override
    public Erasure eraseAgain(
            Map<String, List<Long>> streams, @Nullable Instant recordedUpTo, List<Erasure.Expired> alsoExpired) {
        Map<String, Object> request = new HashMap<>(Map.of("streams", streams, "alsoExpired", alsoExpired));
        if (recordedUpTo != null) {
            request.put("recordedUpTo", recordedUpTo);
        }
        return erase(request);
    }

    @Override
    public void purge() {
        server.send(Server.post("erasures", "purge").withEffect(ApiCall.Effect.IDEMPOTENT));
    }

    @Override
    public Optional<Erasure> find(String id) {
        return Names.isId(id) ? server.find(Server.get("erasures", id), Erasure.class) : Optional.empty();
    }

    @Override
    public List<Erasure> list(@Nullable String before, int limit) {
        return server.list(Server.paged(Server.get("erasures"), before, limit), "erasures", Erasure.class);
    }

    @Override
    public Erasure await(String id, Duration patience) {
        for (var wait = new Wait(patience, DONE_POLL); ; wait.pause()) {
            Erasure receipt =
                    server.read(Server.get("erasures", id).withEffect(ApiCall.Effect.IDEMPOTENT), Erasure.class);
            if (receipt.state() == Erasure.State.DONE) {
                return receipt;
            }
            if (wait.isOver()) {
                throw Code.NOT_CAUGHT_UP.failure("erasure " + id + " is not done; it waits for "
                        + String.join("; and for ", receipt.waitingFor()));
            }
        }
    }

    @Override
    public List<SiteStatus> sites() {
        return server.list(Server.get("sites"), "sites", SiteStatus.class);
    }

    @Override
    public void forgetSite(String name) {
        server.send(Server.call("DELETE", "sites", name));
    }

    private Erasure erase(Map<String, Object> request) {
        return server.read(Server.post("erasures").withBody(request).allowing(ApiCall.UNLIMITED), Erasure.class);
    }
}
