package dev.millrace.server.backup;

import dev.millrace.failure.Code;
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
record ConsumerRestore(ApiClient client, Manifest.SiteConsumers consumers) {

    /** Pauses the consumers before any event is restored, so that an application that runs already does not get the whole log. */
    void begin() {
        String here = ConsumerSnapshot.of(client).site();
        if (!here.equalsIgnoreCase(consumers.site())) {
            throw Code.WRONG_STATE.failure("the backup has the consumers of site " + consumers.site()
                    + ", which would be lost at site " + here + "; set `site: " + consumers.site()
                    + "` in the server's millrace.yaml and start it again. Nothing was written.");
        }
        store(consumers.saved().stream().map(SavedConsumer::waiting).toList());
    }

    /** Lets them go on in the restored log, and returns a remark on each. */
    List<String> finish(Path directory) throws IOException {
        try (Stream<JsonObject> notices = BackupFiles.read(directory.resolve(Manifest.NOTICES))) {
            notices.forEachOrdered(request ->
                    client.persist(ApiCall.post("checkpoints", "erasures").withBody(Map.of("request", request))));
        }
        Map<Position, JsonObject> lastPassed = lastEventsUpTo(
                consumers.saved().stream()
                        .flatMap(SavedConsumer::positions)
                        .distinct()
                        .toList(),
                directory.resolve(Manifest.EVENTS));
        store(consumers.saved().stream()
                .map(each -> each.moved(old -> Optional.ofNullable(lastPassed.get(old))
                        .flatMap(this::newPositionOf)
                        .orElse(Position.START)))
                .toList());
        return consumers.saved().stream()
                .map(each -> "Consumer " + each.name() + (each.paused() ? " is paused at" : " goes on with")
                        + " the first event that it had not handled when the backup began.")
                .toList();
    }

    private void store(List<SavedConsumer> saved) {
        client.persist(ApiCall.post("checkpoints").withBody(Map.of("consumers", saved)));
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
