package dev.millrace.server.importer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.http.ApiCall;
import dev.millrace.internal.http.ApiClient;
import dev.millrace.internal.http.JsonObject;
import dev.millrace.json.Json;
import dev.millrace.server.importer.dedup.Repeats;
import dev.millrace.server.importer.parse.FileOptions;
import dev.millrace.server.importer.parse.ImportFile;
import dev.millrace.server.importer.parse.Template;
import dev.millrace.server.importer.spool.ImportItem;
import dev.millrace.server.importer.spool.ItemSpool;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One import: reads and checks the whole input, compares it with what is stored, and only then writes, in file order. */
public final class Importer {
    private static final int SAMPLE_RECORDS = 5;

    private final FileOptions layout;
    private final Supplier<Destination> destinations;

    /** A file without a bad record. */
    record CheckedFile(Destination destination, ItemSpool items, List<String> notes) implements Closeable {
        @Override
        public void close() throws IOException {
            items.close();
        }

        private ImportSummary summary(ImportPlan plan, long imported, @Nullable List<Json> sample) {
            return new ImportSummary(
                    items.size(),
                    imported,
                    items.size() - imported,
                    Stream.concat(notes.stream(), plan.notes().stream()).toList(),
                    sample);
        }
    }

    private Importer(FileOptions layout, Supplier<Destination> destinations) {
        this.layout = layout;
        this.destinations = destinations;
    }

    /** Makes an import of events. Without {@code repeats}, it asks where the log may have a record already. */
    public static Importer toLog(
            ApiClient client, FileOptions layout, EventTemplates templates, @Nullable Repeats repeats) {
        return new Importer(layout, () -> new LogDestination(client, templates, repeats));
    }

    /** Makes an import of documents. Without a key, the records are entries as {@code export} writes them. */
    public static Importer toCollection(
            ApiClient client, FileOptions layout, String collection, @Nullable Template key) {
        return new Importer(layout, () -> new CollectionDestination(client, collection, key));
    }

    /**
     * Imports all records, or none if one is bad or in doubt.
     *
     * @param progress told how many records have been checked, and then how many are in
     */
    public ImportSummary run(ImportFile input, LongConsumer progress) throws IOException {
        try (CheckedFile checked = check(input, progress)) {
            while (true) {
                ImportPlan plan = plan(checked, input);
                try {
                    ImportSummary sent = new BatchSender(plan::send, progress).run(plan::select);
                    return checked.summary(plan, sent.imported(), null);
                } catch (ImportPlan.Outdated overtaken) {
                    // Nothing is written yet, so the import can be judged as if it had started after the other.
                }
            }
        }
    }

    /** Does all that {@link #run} does, except writing. */
    public ImportSummary preview(ImportFile input, LongConsumer progress) throws IOException {
        try (CheckedFile checked = check(input, progress)) {
            ImportPlan plan = plan(checked, input);
            List<Json> sample = new ArrayList<>();
            var selected = new AtomicLong();
            plan.select(item -> {
                if (selected.incrementAndGet() <= SAMPLE_RECORDS) {
                    sample.add(checked.destination().show(item));
                }
            });
            return checked.summary(plan, selected.get(), sample);
        }
    }

    /** Writes a backup's events as they are read, with the versions that they had. */
    public static ImportSummary restoreLog(ApiClient client, Stream<JsonObject> events, LongConsumer progress) {
        var lines = new AtomicLong();
        ToLongFunction<List<ImportItem>> send = items -> {
            String body = items.stream()
                    .map(item -> item.json().toString())
                    .collect(Collectors.joining(",", "{\"events\":[", "]}"));
            client.persist(ApiCall.post("events", "restore").withBody(Json.trusted(body.getBytes(UTF_8))));
            return items.size();
        };
        return new BatchSender(send, progress)
                .run(each -> events.forEachOrdered(event -> each.accept(new ImportItem(
                        lines.incrementAndGet(),
                        lines.get(),
                        event.text("stream"),
                        event.text("id"),
                        Json.of(event),
                        ImportItem.Traits.NONE))));
    }

    /** Writes a backup's collection as it is read. Its checksum has been checked. */
    public ImportSummary restore(InputStream in, LongConsumer progress) {
        Destination destination = destinations.get();
        return new BatchSender(destination::send, progress)
                .run(each -> new FileChecker(layout).run(in, destination, each));
    }

    CheckedFile check(ImportFile input, LongConsumer progress) throws IOException {
        var reading = new FileChecker(layout);
        CheckedFile checked = read(reading, input, progress, true);
        return checked != null ? checked : requireNonNull(read(reading, input, progress, false));
    }

    /** Returns null if a first reading must be repeated. */
    private @Nullable CheckedFile read(FileChecker reading, ImportFile input, LongConsumer progress, boolean isFirst)
            throws IOException {
        Destination destination = destinations.get();
        var items = new ItemSpool();
        CheckedFile checked = null;
        try {
            List<String> notes = reading.run(input.fromStart(), destination, item -> {
                items.add(item);
                progress.accept(item.number());
            });
            checked = isFirst && reading.mustBeRepeated() ? null : new CheckedFile(destination, items, notes);
            return checked;
        } catch (MillraceException e) {
            throw refused(e);
        } finally {
            if (checked == null) {
                items.close();
            }
        }
    }

    private static ImportPlan plan(CheckedFile checked, ImportFile input) {
        try {
            return checked.destination().plan(checked.items(), input.origin());
        } catch (MillraceException e) {
            throw refused(e);
        }
    }

    private static MillraceException refused(MillraceException cause) {
        return new MillraceException(cause.code(), cause.getMessage() + ". Nothing was written.", cause);
    }
}
