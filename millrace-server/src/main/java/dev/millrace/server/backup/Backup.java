package dev.millrace.server.backup;

import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.client.JsonObject;
import dev.millrace.client.Scans;
import dev.millrace.failure.Code;
import dev.millrace.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** Copies a serving deployment: the log up to the head as it is at the start, the views' definitions, the collections. */
public final class Backup {
    private final ApiClient client;
    private final LongConsumer progress;
    private long copied;
    private int format = Manifest.FORMAT_WITHOUT_TAGS;

    /** @param progress told how many events and documents have been copied */
    public Backup(ApiClient client, LongConsumer progress) {
        this.client = client;
        this.progress = progress;
    }

    /** Writes the backup into a directory that is empty or not there yet. */
    public Manifest into(Path directory) throws IOException {
        String head = Scans.head(client);
        Instant started = Instant.now();
        try (Stream<Path> present = Files.list(Files.createDirectories(directory))) {
            if (present.findAny().isPresent()) {
                throw Code.INVALID_INPUT.failure(directory + " is not empty; give each backup a directory of its own");
            }
        }
        Manifest.FileSummary views = BackupFiles.write(directory.resolve(Manifest.VIEWS), this::copyViews);
        Manifest.FileSummary events = BackupFiles.write(
                directory.resolve(Manifest.EVENTS),
                out -> Scans.log(
                        client, ApiCall.get("events"), head, counted(out).andThen(this::noteTags)));
        Map<String, Manifest.FileSummary> collections = new HashMap<>();
        for (String name : Scans.names(client, "collections")) {
            collections.put(
                    name,
                    BackupFiles.write(
                            directory.resolve(Manifest.fileOf(name)),
                            out -> Scans.entries(client, name, counted(out))));
        }
        var manifest = new Manifest(format, started, head, events, views, collections);
        manifest.write(directory);
        return manifest;
    }

    private void copyViews(Consumer<Json> out) {
        for (String name : Scans.names(client, "views")) {
            Json definition =
                    client.find(ApiCall.get("views", name, "definition")).orElse(Json.NULL);

            out.accept(Json.of(new TreeMap<>(Map.of("view", name, "definition", definition))));
        }
    }

    private void noteTags(JsonObject event) {
        if (event.has("tags")) {
            format = Manifest.FORMAT;
        }
    }

    private Consumer<JsonObject> counted(Consumer<Json> out) {
        return value -> {
            out.accept(Json.of(value));
            progress.accept(++copied);
        };
    }
}
