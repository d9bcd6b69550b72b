package dev.millrace.server.http.route;

import dev.millrace.internal.event.Blank;
import dev.millrace.internal.event.Tags;
import dev.millrace.json.Json;
import dev.millrace.log.Append;
import dev.millrace.log.Appended;
import dev.millrace.log.AppendedAll;
import dev.millrace.log.Log;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Payload;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.server.http.message.AccessRole;
import dev.millrace.server.http.message.ApiRequest;
import dev.millrace.server.http.message.BodyObject;
import dev.millrace.server.http.message.BodyObject.Allowed;
import dev.millrace.server.http.message.BufferedReply;
import dev.millrace.server.http.message.Route;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Writing to the log. */
record AppendRoutes(Log log) {
    static final Allowed EVENT = Allowed.of(
            "id",
            "type",
            "tags",
            "data",
            "dataBase64",
            "metadata",
            "time",
            "stream",
            "version",
            "position",
            "recordedAt",
            "erased",
            "expired");
    private static final String NO_CONDITION =
            "this call takes no condition; send the append to POST /events, which does";
    private static final Allowed ONE_STREAM = Allowed.of("expected")
            .withList("events", EVENT)
            .refusing("condition", NO_CONDITION)
            .refusing("conditions", NO_CONDITION);
    private static final Allowed SEVERAL_STREAMS = Allowed.of()
            .withList("appends", Allowed.of("stream", "expected").withList("events", EVENT))
            .withObject("condition", ConditionReader.CONDITION)
            .withList("conditions", ConditionReader.CONDITION);

    private record AppendResults(Position position, List<Appended> results) {}

    List<Route> routes() {
        return List.of(
                Route.post("/streams/{stream}", AccessRole.WRITE, this::appendOne)
                        .withBody(),
                Route.post("/events", AccessRole.WRITE, this::appendAll).withBody());
    }

    private BufferedReply appendOne(ApiRequest call) {
        Append append = append(call.path("stream"), call.body().object(ONE_STREAM));
        return BufferedReply.json(log.appendAll(List.of(append)).results().get(0));
    }

    private BufferedReply appendAll(ApiRequest call) {
        BodyObject body = call.body().object(SEVERAL_STREAMS);
        List<Append> appends = body.list("appends").stream()
                .map(append -> append(append.requiredText("stream"), append))
                .toList();
        AppendedAll all = log.appendAll(appends, new ConditionReader().conditions(body));
        return BufferedReply.json(new AppendResults(all.position(), all.results()));
    }

    private static Append append(String stream, BodyObject append) {
        return new Append(
                append.locating(() -> new StreamId(stream)),
                ConditionReader.expected(append),
                append.list("events").stream().map(AppendRoutes::event).toList());
    }

    static NewEvent event(BodyObject event) {
        // These are ignored on an event that was read back. On any other, the caller would expect them to have an
        // effect.
        for (String property : List.of("stream", "version")) {
            if (event.has(property) && !event.has("position")) {
                throw event.wrong(property, "left out; the append names the stream, and its version as expected");
            }
        }
        String id = event.text("id").orElse(null);
        String type = event.requiredText("type");
        Payload payload = payload(event);
        Json metadata = event.json("metadata").orElse(Json.EMPTY_OBJECT);
        Instant time = event.time("time").orElse(null);
        Set<String> tags = new LinkedHashSet<>(event.texts("tags"));
        return event.locating(() -> new NewEvent(id, type, payload, metadata, time, tags));
    }

    private static Payload payload(BodyObject event) {
        if (event.flag("erased") || event.flag("expired")) {
            if (Stream.of("data", "dataBase64", "metadata")
                            .anyMatch(property -> event.json(property).isPresent())
                    || !event.texts("tags").stream().allMatch(Tags::isCommand)) {
                throw event.wrong(
                        "erased", "left out beside data, metadata or tags; to erase events, call POST /erasures");
            }
            return (event.flag("expired") ? Blank.EXPIRED : Blank.ERASED).payload();
        }
        Optional<String> base64 = event.text("dataBase64");
        if (base64.isEmpty()) {
            return Payload.of(event.json("data").orElse(Json.NULL));
        }
        if (event.json("data").isPresent()) {
            throw event.wrong("data", "left out beside dataBase64");
        }
        try {
            return Payload.binary(Base64.getDecoder().decode(base64.get()));
        } catch (IllegalArgumentException e) {
            throw event.wrong("dataBase64", "base64");
        }
    }
}
