package dev.millrace.server.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.client.JsonObject;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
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

/** Reads and checks a file, up to its end or its first bad record. What one reading has settled holds for the next. */
final class Reading {
    private static final Pattern CSV_NAME = Pattern.compile("(?is).*\\.[ct]sv");
    private static final Pattern JSON_NAME = Pattern.compile("(?is).*\\.(nd|geo)?jsonl?");
    private static final int SAMPLE_CHARACTERS = 1 << 16;

    private final Layout layout;
    private final Convention<Layout.Decimal> decimal;
    private final Convention<Layout.Dates> dates;
    private final TimeSpelling times;
    private @Nullable Records records;

    Reading(Layout layout) {
        this.layout = layout;
        decimal = new Convention<>("their decimal mark", layout.decimal(), this::line);
        dates = new Convention<>("the order of day and month", layout.dates(), this::line);
        times = new TimeSpelling(dates, layout.zone());
    }

    /** Returns what the user should know about how the file was read. */
    List<String> run(InputStream in, Destination destination, Consumer<Item> each) throws IOException {
        var lines = new Lines(in);
        records = null;
        long number = 1;
        try {
            Records source = open(lines, destination);
            records = source;
            Row first = null;
            for (Json record = source.next(); record != null; number++, record = source.next()) {
                var row = new Row(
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
            throw records == null || e.code() == Code.STORAGE_FULL ? e : at(line(), number, e);
        } catch (IOException | UncheckedIOException e) {
            if (e instanceof CharacterCodingException || e.getCause() instanceof CharacterCodingException) {
                throw at(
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
     * Says whether the file went on to show that it means earlier numbers or dates otherwise than they were read.
     *
     * @throws MillraceException if it left one in doubt
     */
    boolean mustBeRepeated() {
        boolean numbersWereMisread = decimal.wasMisread();
        return dates.wasMisread() || numbersWereMisread;
    }

    /** Says where a record is. Its number helps where many share a line. */
    static MillraceException at(long line, long number, MillraceException failure) {
        String place = "line " + line + (number > line ? ", record " + number : "");
        return new MillraceException(failure.code(), place + ": " + failure.getMessage(), failure);
    }

    private Item prepare(Destination destination, Row row) {
        try {
            return destination.prepare(row, times);
        } catch (MillraceException e) {
            if (e.code() != Code.TOO_LARGE || row.number() > 1 || layout.records() != null) {
                throw e;
            }
            throw Records.wrapperHint(row.fields())
                    .map(hint -> new MillraceException(e.code(), e.getMessage() + "; " + hint, e))
                    .orElse(e);
        }
    }

    /** Returns notes on options that may be meant as they are, but more often are a slip. */
    private List<String> hints(List<Template> templates, Row first, boolean isOnlyRecord) {
        List<String> hints = new ArrayList<>();
        templates.forEach(template -> template.bracesHint(first).ifPresent(hint -> hints.add(hint + ".")));
        boolean namesNoField = !templates.isEmpty()
                && templates.stream().allMatch(template -> template.fields().isEmpty());
        if (isOnlyRecord && namesNoField && layout.records() == null) {
            Records.wrapperHint(first.fields())
                    .ifPresent(hint -> hints.add("The whole file is one record; " + hint + "."));
        }
        return hints;
    }

    private long line() {
        return records == null ? 1 : records.line();
    }

    private Records open(Lines lines, Destination destination) throws IOException {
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
        Dialect dialect = Dialect.of(sample, layout.delimiter(), wanted, layout.columns());
        var cells = new Cells(
                numbers,
                new NumberSpelling(decimal, dialect.delimiter() == ';'),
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
