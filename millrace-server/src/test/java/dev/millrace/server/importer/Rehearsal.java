package dev.millrace.server.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.http.ApiClient;
import dev.millrace.internal.http.ClientSettings;
import dev.millrace.internal.http.JsonObject;
import dev.millrace.server.importer.dedup.TimeOrderCheck;
import dev.millrace.server.importer.parse.FileOptions;
import dev.millrace.server.importer.parse.ImportFile;
import dev.millrace.server.importer.parse.Template;
import dev.millrace.server.importer.spool.ImportItem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** Reads and checks a file as an import does, and keeps the events. */
final class Rehearsal {
    static final FileOptions PLAIN = new FileOptions("-", null, null, List.of(), List.of(), null, null, null);

    private static final ApiClient UNUSED = new ApiClient(ClientSettings.of("http://127.0.0.1:1"));

    final List<ImportItem> items = new ArrayList<>();
    final List<String> notes = new ArrayList<>();
    private final Importer importer;

    /** @param templates of the stream and of the time, as far as given */
    Rehearsal(FileOptions layout, String... templates) {
        var given = new EventTemplates(
                templates.length > 0 ? new Template(templates[0]) : null,
                null,
                null,
                templates.length > 1 ? new Template(templates[1]) : null,
                List.of());
        importer = Importer.toLog(UNUSED, layout, given, null);
    }

    Rehearsal of(String text) {
        return of(new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    Rehearsal of(InputStream in) {
        try (ImportFile input = ImportFile.of(in);
                Importer.CheckedFile checked = importer.check(input, records -> {})) {
            checked.items().forEach(items::add);
            notes.addAll(checked.notes());
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the JSON text of one member of each event. */
    List<String> each(String member) {
        return items.stream()
                .map(item -> JsonObject.of(item.json()).get(member).toString())
                .toList();
    }

    List<String> ids() {
        return items.stream().map(ImportItem::id).toList();
    }

    List<String> streams() {
        return items.stream().map(ImportItem::name).toList();
    }

    List<Integer> batchSizes() {
        List<Integer> sizes = new ArrayList<>();
        ToLongFunction<List<ImportItem>> sender = batch -> {
            sizes.add(batch.size());
            return batch.size();
        };
        new BatchSender(sender, records -> {}).run(items::forEach);
        return sizes;
    }

    Optional<String> noteOnTime() {
        var chronology = new TimeOrderCheck();
        items.forEach(chronology::add);
        return chronology.note();
    }
}
