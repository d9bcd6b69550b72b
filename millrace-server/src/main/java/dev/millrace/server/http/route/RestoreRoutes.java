package dev.millrace.server.http.route;

import dev.millrace.Millrace;
import dev.millrace.erasure.ExpiredHistory;
import dev.millrace.log.Event;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.server.http.message.AccessRole;
import dev.millrace.server.http.message.ApiRequest;
import dev.millrace.server.http.message.BodyObject;
import dev.millrace.server.http.message.BodyObject.Allowed;
import dev.millrace.server.http.message.BufferedReply;
import dev.millrace.server.http.message.Route;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What a backup reads and a restore writes, beyond what other clients do. */
record RestoreRoutes(Millrace millrace) {

    private static final Allowed RESTORE = Allowed.of("expired").withList("events", AppendRoutes.EVENT);

    List<Route> routes() {
        return List.of(
                Route.get(
                        "/expired",
                        AccessRole.READ,
                        call -> BufferedReply.json(Map.of("expired", millrace.expiredHistory()))),
                Route.post("/events/restore", AccessRole.ADMIN, this::restore).withBody());
    }

    private BufferedReply restore(ApiRequest call) {
        BodyObject body = call.body().object(RESTORE);
        millrace.restore(
                body.list("events").stream().map(RestoreRoutes::event).toList(),
                body.value("expired", ExpiredHistory[].class, "what GET /expired gave")
                        .map(List::of)
                        .orElse(List.of()));
        return BufferedReply.noContent();
    }

    private static Event event(BodyObject given) {
        NewEvent event = AppendRoutes.event(given);
        String stream = given.requiredText("stream");
        Instant recordedAt = given.time("recordedAt").orElseThrow(() -> given.missing("recordedAt"));
        return new Event(
                given.locating(() -> new StreamId(stream)),
                given.value("version", Version.class, "a whole number").orElseThrow(() -> given.missing("version")),
                Position.END,
                given.requiredText("id"),
                event.type(),
                Objects.requireNonNullElse(event.time(), recordedAt),
                recordedAt,
                event.payload(),
                event.metadata(),
                event.tags());
    }
}
