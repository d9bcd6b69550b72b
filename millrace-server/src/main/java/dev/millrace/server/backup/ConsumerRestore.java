package dev.millrace.server.backup;

import dev.millrace.internal.consumer.SavedConsumer;
import dev.millrace.internal.http.ApiCall;
import dev.millrace.internal.http.ApiClient;
import dev.millrace.internal.http.JsonObject;
import dev.millrace.internal.http.Scans;
import dev.millrace.log.Position;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Puts a backup's consumers at the events where they stood, which have new positions in the restored log. */
record ConsumerRestore(ApiClient client) {

    /** @param events the backup's log, which has been restored */
    void run(List<SavedConsumer> consumers, Path events) throws IOException {
        Map<Position, JsonObject> lastPassed =
                lastEventsUpTo(consumers.stream().map(SavedConsumer::position).toList(), events);
        List<SavedConsumer> moved = consumers.stream()
                .map(each -> each.at(Optional.ofNullable(lastPassed.get(each.position()))
                        .flatMap(this::newPositionOf)
                        .orElse(Position.START)))
                .toList();
        client.persist(ApiCall.post("checkpoints", "restore").withBody(Map.of("consumers", moved)));
    }

    /** The event at a position itself may be one of Millrace's own, or deleted by retention, and so not in the backup. */
    private static Map<Position, JsonObject> lastEventsUpTo(List<Position> positions, Path file) throws IOException {
        Map<Position, JsonObject> last = new HashMap<>();
        try (Stream<JsonObject> events = BackupFiles.read(file)) {
            events.forEachOrdered(event -> {
                Position own = Position.parse(event.text("position"));
                positions.stream()
                        .filter(position -> !own.isAfter(position))
                        .forEach(position -> last.put(position, event));
            });
        }
        return last;
    }

    /** Reads backwards, so that it gives an earlier place, and never a later one, if retention has deleted the event since. */
    private Optional<Position> newPositionOf(JsonObject event) {
        List<JsonObject> found = new ArrayList<>();
        Scans.events(
                client,
                ApiCall.get("streams", event.text("stream")).with("direction", "backward"),
                event.text("version"),
                1,
                found::add);
        return found.stream().findFirst().map(restored -> Position.parse(restored.text("position")));
    }
}
