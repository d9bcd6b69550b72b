package dev.millrace.server.backup;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.internal.http.ApiCall;
import dev.millrace.internal.http.ApiClient;
import dev.millrace.internal.http.JsonObject;
import dev.millrace.server.importer.Importer;
import dev.millrace.server.importer.parse.FileOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Fills a running, empty deployment from a backup. Every write can be repeated, so a second run finishes a first. */
public final class Restore {
    private final ApiClient client;
    private final LongConsumer progress;
    private final List<String> notes = new ArrayList<>();
    private long restored;

    /** @param progress told how many events and documents are in */
    public Restore(ApiClient client, LongConsumer progress) {
        this.client = client;
        this.progress = progress;
    }

    /** Checks the backup and the deployment, and only then writes. */
    public Manifest from(Path directory) throws IOException {
        Manifest manifest = Manifest.check(directory);
        RestoreCheck.check(client, directory, manifest);
        ConsumerRestore consumers =
                manifest.consumers() == null ? null : new ConsumerRestore(client, manifest.consumers());
        if (consumers != null) {
            consumers.begin();
        }
        try (Stream<JsonObject> views = BackupFiles.read(directory.resolve(Manifest.VIEWS))) {
            // Applying a version that the deployment has writes nothing, but is refused if the definition differs.
            Map<Boolean, List<JsonObject>> byPresence = views.collect(Collectors.partitioningBy(this::hasSameVersion));
            Stream.of(true, false)
                    .flatMap(present -> requireNonNull(byPresence.get(present)).stream())
                    .forEach(this::apply);
        }
        // Clients still hold positions of the log that was backed up, and none of those may name another event here.
        client.persist(ApiCall.of("POST", "head", "skip"));
        if (manifest.expired() != null) {
            client.persist(ApiCall.post("events", "restore")
                    .withBody(Map.of("events", List.of(), "expired", manifest.expired())));
        }
        try (Stream<JsonObject> events = BackupFiles.read(directory.resolve(Manifest.EVENTS))) {
            restored = Importer.restoreLog(client, events, progress).records();
        }
        for (String name : manifest.collections().keySet()) {
            load(
                    directory.resolve(Manifest.fileOf(name)),
                    Importer.toCollection(client, FileOptions.EXPORT, name, null));
        }
        if (consumers != null) {
            notes.addAll(consumers.finish(directory));
        }
        return manifest;
    }

    /** Returns what the user should know about consumers, and about views that did not come along as they were. */
    public List<String> notes() {
        return List.copyOf(notes);
    }

    private boolean hasSameVersion(JsonObject view) {
        return client.find(ApiCall.get("views", view.text("view")))
                .filter(status -> status.as(JsonNode.class).path("version").asLong() == versionOf(view))
                .isPresent();
    }

    private void apply(JsonObject view) {
        String name = view.text("view");
        if (view.get("definition").isNull()) {
            notes.add("View " + name + " is written in Java; its application builds it again from the log.");
            return;
        }
        JsonNode source = view.get("definition").as(JsonNode.class).path("source");
        if (source.isTextual()) {
            notes.add("View " + name + " waits for source " + source.textValue()
                    + "; declare both now. Its definition is in " + Manifest.VIEWS + ".");
            return;
        }
        JsonNode status = client.persist(ApiCall.of("PUT", "views", name).withBody(view.get("definition")))
                .as(JsonNode.class);
        if (status.get("version").asLong() > versionOf(view)) {
            notes.add("View " + name + " stays at the deployment's version, which is above the backup's.");
        } else if (!status.get("building").isNull()) {
            notes.add(
                    "View " + name + " is being built at the backup's version; `millrace status` shows how far it is.");
        }
    }

    private static long versionOf(JsonObject view) {
        return view.get("definition").as(JsonNode.class).path("version").asLong(1);
    }

    private void load(Path file, Importer importer) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            long before = restored;
            restored += importer.restore(in, records -> progress.accept(before + records))
                    .records();
        }
    }
}
