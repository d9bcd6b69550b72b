package dev.millrace.server.backup;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.millrace.erasure.ExpiredHistory;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.consumer.SavedConsumer;
import dev.millrace.internal.http.JsonObject;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.limit.Names;
import dev.millrace.json.Json;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a backup holds. It is written last, so a directory without one is a backup that was cut off.
 *
 * @param position of the last event
 * @param views one line for each view: its name and its definition, which is null for a view written in Java
 * @param expired what retention had deleted; null if nothing
 * @param consumers null if there were none
 */
public record Manifest(
        int format,
        Instant createdAt,
        String position,
        FileSummary events,
        FileSummary views,
        Map<String, FileSummary> collections,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<ExpiredHistory> expired,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable SiteConsumers consumers) {
    static final int FORMAT = 2;

    /** A backup without tags, erased events, retention or consumers has this format, so that a release that knows none of them can restore it, and refuses any other at once. */
    static final int PLAIN_FORMAT = 1;

    static final String EVENTS = "events.jsonl";
    static final String VIEWS = "views.jsonl";

    static final String NOTICES = "notices.jsonl";

    private static final String FILE = "manifest.json";

    /** One file of JSON Lines. */
    public record FileSummary(long count, long bytes, String sha256) {}

    /**
     * The consumers of the site that was backed up, with positions of its log.
     *
     * @param notices the requests to erase of which one of them may not have heard
     */
    public record SiteConsumers(String site, List<SavedConsumer> saved, FileSummary notices) {}

    public Manifest {
        requireNonNull(events);
        requireNonNull(views);
        collections = new TreeMap<>(Map.copyOf(collections));
    }

    static String fileOf(String collection) {
        return "collection-" + Names.checkName("collection", collection) + ".jsonl";
    }

    /** Reads a directory's manifest, and checks every file against it. */
    static Manifest check(Path directory) throws IOException {
        if (!Files.isRegularFile(directory.resolve(FILE))) {
            throw damaged(directory, "it has no " + FILE + ", so it is no backup, or one that was cut off");
        }
        Manifest manifest = parse(directory, Files.readAllBytes(directory.resolve(FILE)));
        Map<String, FileSummary> files = new TreeMap<>(Map.of(EVENTS, manifest.events(), VIEWS, manifest.views()));
        manifest.collections().forEach((name, part) -> files.put(fileOf(name), part));
        if (manifest.consumers() != null) {
            files.put(NOTICES, manifest.consumers().notices());
        }
        for (Map.Entry<String, FileSummary> file : files.entrySet()) {
            Path path = directory.resolve(file.getKey());
            if (!Files.isRegularFile(path)) {
                throw damaged(directory, file.getKey() + " is missing");
            }
            if (!BackupFiles.measure(path).equals(file.getValue())) {
                throw damaged(directory, file.getKey() + " does not match its checksum, so it is damaged or cut off");
            }
        }
        return manifest;
    }

    void write(Path directory) throws IOException {
        Path draft = directory.resolve(FILE + ".part");
        BackupFiles.write(draft, line -> line.accept(Json.of(this)));
        Files.move(draft, directory.resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
        try (FileChannel entries = FileChannel.open(directory)) {
            entries.force(true);
        }
    }

    private static Manifest parse(Path directory, byte[] bytes) {
        try {
            Json json = Json.parse(bytes);
            Limits.checkFormat(
                    "the backup in " + directory,
                    Integer.parseInt(JsonObject.of(json).text("format")),
                    FORMAT);
            return json.as(Manifest.class);
        } catch (MillraceException | NumberFormatException e) {
            throw e instanceof MillraceException known && known.code() == Code.NEWER_FORMAT
                    ? known
                    : damaged(directory, FILE + " is damaged");
        }
    }

    private static MillraceException damaged(Path directory, String fault) {
        return Code.INVALID_INPUT.failure(
                "cannot restore " + directory + ": " + fault + "; use another backup. Nothing was written.");
    }
}
