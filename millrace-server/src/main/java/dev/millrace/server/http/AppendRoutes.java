package dev.millrace.server.http;

import dev.millrace.json.Json;
import dev.millrace.log.Append;
import dev.millrace.log.Appended;
import dev.millrace.log.AppendedAll;
import dev.millrace.log.Expected;
import dev.millrace.log.Log;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Payload;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.server.http.Members.Shape;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** Writing to the log. */
final class AppendRoutes {
    private static final Shape EVENT = Shape.of(
            "id", "type", "data", "dataBase64", "metadata", "time", "stream", "version", "position", "recordedAt");
    private static final Shape ONE_STREAM = Shape.of("expected").withList("events", EVENT);
    private static final Shape SEVERAL_STREAMS =
            Shape.of().withList("appends", Shape.of("stream", "expected").withList("events", EVENT));

    private final Log log;

    private record Results(Position position, List<Appended> results) {}

    AppendRoutes(Log log) {
        this.log = log;
    }

    List<Route> routes() {
        return List.of(
                Route.post("/streams/{stream}", Role.WRITE, this::appendOne).withBody(),
                Route.post("/events", Role.WRITE, this::appendAll).withBody());
    }

    private Reply appendOne(Call call) {
        Append append = append(call.path("stream"), call.body().members(ONE_STREAM));
        return Reply.json(log.appendAll(List.of(append)).results().get(0));
    }

    private Reply appendAll(Call call) {
        AppendedAll all = log.appendAll(call.body().members(SEVERAL_STREAMS).list("appends").stream()
                .map(append -> append(append.requiredText("stream"), append))
                .toList());
        return Reply.json(new Results(all.position(), all.results()));
    }

    private static Append append(String stream, Members append) {
        return new Append(
                append.locating(() -> new StreamId(stream)),
                expected(append),
                append.list("events").stream().map(AppendRoutes::event).toList());
    }

    private static Expected expected(Members append) {
        String expected = append.spelling("expected").orElse("any");
        return switch (expected) {
            case "any" -> Expected.any();
            case "none" -> Expected.none();
            case "exists" -> Expected.exists();
            default ->
                Call.wholeNumber(expected)
                        .map(Expected::version)
                        .orElseThrow(() ->
                                append.wrong("expected", "\"any\", \"none\", \"exists\" or the stream's last version"));
        };
    }

    private static NewEvent event(Members event) {
        // What a read added to an event is passed over. On any other event, these two would look like instructions.
        for (String member : List.of("stream", "version")) {
            if (event.has(member) && !event.has("position")) {
                throw event.wrong(member, "left out; the append names the stream, and its version as expected");
            }
        }
        String id = event.text("id").orElse(null);
        String type = event.requiredText("type");
        Payload payload = payload(event);
        Json metadata = event.json("metadata").orElse(Json.EMPTY_OBJECT);
        Instant time = event.time("time").orElse(null);
        return event.locating(() -> new NewEvent(id, type, payload, metadata, time));
    }

    private static Payload payload(Members event) {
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
