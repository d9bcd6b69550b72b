package dev.millrace.server.importer;

import dev.millrace.failure.MillraceException;
import dev.millrace.server.client.Value;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.regex.Pattern;

/** Reads a file onto a conveyor, up to its end or its first bad record. */
final class Reading {
    private static final Pattern CSV_NAME = Pattern.compile("(?is).*\\.[ct]sv");
    private static final Pattern JSON_NAME = Pattern.compile("(?is).*\\.(nd|geo)?jsonl?");

    private final Layout layout;
    private final Destination destination;

    Reading(Layout layout, Destination destination) {
        this.layout = layout;
        this.destination = destination;
    }

    /** Returns what the user should know about how the file was read. */
    List<String> run(InputStream in, Conveyor conveyor) throws IOException, InterruptedException {
        var lines = new Lines(in);
        Records records = null;
        long number = 1;
        try {
            records = open(lines);
            for (Value record = records.next(); record != null; number++, record = records.next()) {
                if (records.isTable() && destination.takesEnvelopes()) {
                    throw new BadRecord("CSV needs a template, such as --stream 'order-{id}' or, for a collection, "
                            + "--key '{id}'; the columns are "
                            + BadRecord.quote(record.members().keySet()));
                }
                conveyor.put(destination.prepare(record, records, number));
            }
            return records.notes();
        } catch (MillraceException e) {
            throw records == null ? e : at(records.line(), number, e);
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

    /** Says where a record is. Its number helps where many share a line. */
    static MillraceException at(long line, long number, MillraceException failure) {
        String place = "line " + line + (number > line ? ", record " + number : "");
        return new MillraceException(failure.code(), place + ": " + failure.getMessage(), failure);
    }

    private Records open(Lines lines) throws IOException {
        if (isJson(lines)) {
            if (!layout.numbers().isEmpty()) {
                throw new BadRecord(
                        "--numbers is for CSV, and this is JSON, whose values keep their types; leave it out");
            }
            return new JsonRecords(lines, layout.records(), destination.takesEnvelopes());
        }
        List<String> fields = destination.templates().stream()
                .flatMap(template -> template.fields().stream())
                .toList();
        return new CsvRecords(lines, layout, fields, destination.timeField().orElse(null));
    }

    private boolean isJson(Lines lines) throws IOException {
        if (layout.records() != null || layout.delimiter() != null) {
            return layout.records() != null;
        }
        String start = lines.peek().stripLeading();
        return start.startsWith("{\"")
                || JSON_NAME.matcher(layout.fileName()).matches()
                || (!CSV_NAME.matcher(layout.fileName()).matches() && (start.startsWith("{") || start.startsWith("[")));
    }
}
