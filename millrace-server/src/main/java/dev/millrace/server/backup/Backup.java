package dev.millrace.server.backup;

import dev.millrace.erasure.ExpiredHistory;
import dev.millrace.failure.Code;
import dev.millrace.internal.http.ApiCall;
import dev.millrace.internal.http.ApiClient;
import dev.millrace.internal.http.JsonObject;
import dev.millrace.internal.http.Scans;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** Copies a serving deployment: the log up to the head as it is at the start, the views' definitions, the collections, the consumers. */
public final class Backup {
    private final ApiClient client;
    private final LongConsumer progress;
    private long copied;
    private String head = "";
    private List<ExpiredHistory> expired = List.of();
    private List<String> notes = List.of();
    private int format = Manifest.PLAIN_FORMAT;

    /** @param progress told how many events and documents have been copied */
    public Backup(ApiClient client, LongConsumer progress) {
        this.client = client;
        this.progress = progress;
    }

    /** Writes the backup into a directory that is empty or not there yet. */
    public Manifest into(Path directory) throws IOException {
        // Before the head, so that none has passed an event that the backup lacks.
        ConsumerSnapshot snapshot = ConsumerSnapshot.of(client);
        head = Scans.head(client);
        Instant started = Instant.now();
        try (Stream<Path> present = Files.list(Files.createDirectories(directory))) {
            if (present.findAny().isPresent()) {
                throw Code.INVALID_INPUT.failure(
                        directory
                                + " is not empty; give each backup a directory of its own, or delete what a failed one has left");
            }
        }
        Manifest.FileSummary views = BackupFiles.write(directory.resolve(Manifest.VIEWS), this::copyViews);
        Manifest.FileSummary events = BackupFiles.write(
                directory.resolve(Manifest.EVENTS), out -> copyLog(counted(out).andThen(this::noteFormat)));
        Map<String, Manifest.FileSummary> collections = new HashMap<>();
        for (String name : Scans.names(client, "collections")) {
            collections.put(
                    name,
                    BackupFiles.write(
                            directory.resolve(Manifest.fileOf(name)),
                            out -> Scans.entries(client, name, counted(out))));
        }
        Manifest.SiteConsumers consumers = snapshot.save(client, Position.parse(head), directory);
        notes = snapshot.otherSites(client);
        var manifest = new Manifest(
                expired.isEmpty() && consumers == null ? format : Manifest.FORMAT,
                started,
                head,
                events,
                views,
                collections,
                expired.isEmpty() ? null : expired,
                consumers);
        manifest.write(directory);
        return manifest;
    }

    /** Returns what the user should know about what is not in the backup. */
    public List<String> notes() {
        return notes;
    }

    /** Retention may meanwhile delete an event for one that lies beyond the head, and the copy then goes on to a later head. */
    private void copyLog(Consumer<JsonObject> out) {
        Position done = Position.START;
        while (true) {
            Scans.log(client, ApiCall.get("events"), done.next().toString(), head, out);
            done = Position.parse(head);
            expired = expiredIn(client);
            if (!expired.stream()
                    .map(ExpiredHistory::through)
                    .reduce(Position.START, Position::max)
                    .isAfter(done)) {
                return;
            }
            head = Scans.head(client);
        }
    }

    static List<ExpiredHistory> expiredIn(ApiClient client) {
        return client.find(ApiCall.get("expired"))
                .map(answer -> List.of(JsonObject.of(answer).get("expired").as(ExpiredHistory[].class)))
                .orElse(List.of());
    }

    private void copyViews(Consumer<Json> out) {
        for (String name : Scans.names(client, "views")) {
            Json definition =
                    client.find(ApiCall.get("views", name, "definition")).orElse(Json.NULL);

            out.accept(Json.of(new TreeMap<>(Map.of("view", name, "definition", definition))));
        }
    }

    private void noteFormat(JsonObject event) {
        if (event.has("tags") || event.has("erased")) {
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
