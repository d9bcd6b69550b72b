package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Payload;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.view.Fold;
import java.time.Instant;

/** Events to fold. */
final class SampleEvents {
    private SampleEvents() {}

    static Event withData(String data) {
        Instant time = Instant.parse("2024-03-01T10:00:00.250Z");
        return new Event(
                new StreamId("order-1"),
                new Version(3),
                Position.START,
                "e1",
                "Paid",
                time,
                time.plusSeconds(1),
                Payload.of(Json.parse(data)),
                Json.parse("{\"by\":\"ada\"}"));
    }

    /** Folds one event into no document. */
    static String fold(String program, String data) {
        Fold<JsonNode> fold = Jq.fold(program);
        return fold.encode(fold.apply(null, withData(data))).toString();
    }
}
