package dev.millrace.server.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.http.JsonObject;
import dev.millrace.json.Json;
import dev.millrace.server.importer.parse.BadRecord;
import dev.millrace.server.importer.parse.CellWriter;
import dev.millrace.server.importer.parse.CsvDialect;
import dev.millrace.server.importer.parse.CsvRecords;
import dev.millrace.server.importer.parse.FileConvention;
import dev.millrace.server.importer.parse.FileOptions;
import dev.millrace.server.importer.parse.InputRow;
import dev.millrace.server.importer.parse.JsonRecords;
import dev.millrace.server.importer.parse.LineStream;
import dev.millrace.server.importer.parse.NumberFormats;
import dev.millrace.server.importer.parse.RecordReader;
import dev.millrace.server.importer.parse.Template;
import dev.millrace.server.importer.parse.TimeFormats;
import dev.millrace.server.importer.spool.ImportItem;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and checks a file, up to its end or its first bad record. A second pass keeps the formats that the first found. */
final class FileChecker {
    private static final Pattern CSV_NAME = Pattern.compile("(?is).*\\.[ct]sv");
    private static final Pattern JSON_NAME = Pattern.compile("(?is).*\\.(nd|geo)?jsonl?");
    private static final int SAMPLE_CHARACTERS = 1 << 16;

    private final FileOptions layout;
    private final FileConvention<FileOptions.Decimal> decimal;
    private final FileConvention<FileOptions.Dates> dates;
    private final TimeFormats times;
    private @Nullable RecordReader records;

    FileChecker(FileOptions layout) {
        this.layout = layout;
        decimal = new FileConvention<>("their decimal mark", layout.decimal(), this::line);
        dates = new FileConvention<>("the order of day and month", layout.dates(), this::line);
        times = new TimeFormats(dates, layout.zone());
    }

    /** Returns what the user should know about how the file was read. */
    List<String> run(InputStream in, Destination destination, Consumer<ImportItem> each) throws IOException {
        var lines = new LineStream(in);
        records = null;
        long number = 1;
        try {
            RecordReader source = open(lines, destination);
            records = source;
            InputRow first = null;
            for (Json record = source.next(); record != null; number++, record = source.next()) {
                var row = new InputRow(
                        record, JsonObject.of(record), source.line(), number, source.isTable(), source.respelled());
                if (source.isTable() && destination.takesEnvelopes()) {
                    throw new BadRecord("CSV needs a template, such as --stream 'order-{id}' or, for a collection, "
                            + "--key '{id}'; the columns are "
                            + BadRecord.quote(row.fields().properties().keySet()));
                }

                each.accept(prepare(destination, row));
                first = number == 1 ? row : first;
            }
            List<String> notes = new ArrayList<>(source.notes());
            times.note().ifPresent(notes::add);
            if (first != null) {
                notes.addAll(hints(destination.templates(), first, number == 2));
            }
            return notes;
        } catch (MillraceException e) {
            throw records == null || e.code() == Code.STORAGE_FULL ? e : BadRecord.at(line(), number, e);
        } catch (IOException | UncheckedIOException e) {
            if (e instanceof CharacterCodingException || e.getCause() instanceof CharacterCodingException) {
                throw BadRecord.at(
                        lines.line(),
                        number,
                        new BadRecord(
                                "the text is not UTF-8; save the file as UTF-8 "
                                        + "(in Excel, as \"CSV UTF-8\"), convert it with iconv, or unpack it if it is compressed"));
            }
            throw e;
        }
    }

    /**
     * Returns whether later values showed that earlier numbers or dates were read in the wrong format.
     *
     * @throws MillraceException if the format of one is still ambiguous
     */
    boolean mustBeRepeated() {
        boolean numbersWereMisread = decimal.wasMisread();
        return dates.wasMisread() || numbersWereMisread;
    }

    private ImportItem prepare(Destination destination, InputRow row) {
        try {
            return destination.prepare(row, times);
        } catch (MillraceException e) {
            if (e.code() != Code.TOO_LARGE || row.number() > 1 || layout.records() != null) {
                throw e;
            }
            throw RecordReader.wrapperHint(row.fields())
                    .map(hint -> new MillraceException(e.code(), e.getMessage() + "; " + hint, e))
                    .orElse(e);
        }
    }

    /** Returns notes on options that are valid, but are more often a mistake. */
    private List<String> hints(List<Template> templates, InputRow first, boolean isOnlyRecord) {
        List<String> hints = new ArrayList<>();
        templates.forEach(template -> template.bracesHint(first).ifPresent(hint -> hints.add(hint + ".")));
        boolean namesNoField = !templates.isEmpty()
                && templates.stream().allMatch(template -> template.fields().isEmpty());
        if (isOnlyRecord && namesNoField && layout.records() == null) {
            RecordReader.wrapperHint(first.fields())
                    .ifPresent(hint -> hints.add("The whole file is one record; " + hint + "."));
        }
        return hints;
    }

    private long line() {
        return records == null ? 1 : records.line();
    }

    private RecordReader open(LineStream lines, Destination destination) throws IOException {
        var text = new BufferedReader(new InputStreamReader(lines, UTF_8.newDecoder()));
        String sample = sample(text);
        if (sample.startsWith("\uFEFF")) {
            text.skip(1);
            sample = sample.substring(1);
        }
        if (isJson(sample.stripLeading())) {
            if (layout.delimiter() != null && layout.records() == null) {
                throw new BadRecord("--delimiter is for CSV, and this is JSON; leave it out");
            }
            if (!layout.numbers().isEmpty() || !layout.columns().isEmpty()) {
                throw new BadRecord((layout.numbers().isEmpty() ? "--columns" : "--numbers")
                        + " is for CSV, and this is JSON, whose values have their names and types; leave it out");
            }
            return new JsonRecords(lines, text, layout.records(), destination.takesEnvelopes());
        }
        if (layout.records() != null) {
            throw new BadRecord("--records is for JSON, and this is CSV, whose rows are the records; leave it out");
        }
        List<String> numbers = layout.numbers().stream().map(String::strip).toList();
        Set<String> wanted = new LinkedHashSet<>();
        destination.templates().forEach(template -> wanted.addAll(template.fields()));
        wanted.addAll(numbers);
        CsvDialect dialect = CsvDialect.of(sample, layout.delimiter(), wanted, layout.columns());
        var cells = new CellWriter(
                numbers,
                new NumberFormats(decimal, dialect.delimiter() == ';'),
                destination.timeField().orElse(null),
                times);
        return new CsvRecords(lines, text, dialect, wanted, layout.columns(), cells);
    }

    /** Returns the start of the text without using it up. */
    private static String sample(BufferedReader text) throws IOException {
        CharBuffer start = CharBuffer.allocate(SAMPLE_CHARACTERS);
        text.mark(SAMPLE_CHARACTERS + 1);
        int count = 0;
        while (count >= 0 && start.hasRemaining()) {
            count = text.read(start);
        }
        text.reset();
        return start.flip().toString();
    }

    private boolean isJson(String start) {
        boolean beginsLikeJson = start.startsWith("{") || start.startsWith("[");
        boolean isNamedCsv = CSV_NAME.matcher(layout.fileName()).matches();
        if (layout.records() != null) {
            return beginsLikeJson || !isNamedCsv;
        }
        if (layout.delimiter() != null) {
            return start.startsWith("{\"");
        }
        return start.startsWith("{\"")
                || JSON_NAME.matcher(layout.fileName()).matches()
                || (!isNamedCsv && beginsLikeJson);
    }
}
