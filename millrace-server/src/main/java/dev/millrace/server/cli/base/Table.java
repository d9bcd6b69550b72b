package dev.millrace.server.cli.base;

import dev.millrace.internal.http.JsonObject;
import dev.millrace.internal.wire.WireJson;
import dev.millrace.json.Json;
import dev.millrace.query.Keyed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows in aligned columns. Nothing is cut: a very long cell pushes the rest of its own row aside. */
public final class Table {
    private static final int WIDEST_COLUMN = 48;
    private static final int MOST_DOCUMENT_COLUMNS = 12;
    private static final Pattern NUMBER = Pattern.compile("-?[\\d,]+(\\.\\d+)?|");

    private final List<List<String>> rows = new ArrayList<>();

    public Table(String... headings) {
        add(Arrays.asList(headings));
    }

    /** Makes a table of documents, with a column for each of their properties if those are few. */
    public static Table ofDocuments(List<Keyed<Json>> keyed) {
        List<String> names = keyed.stream()
                .flatMap(entry -> JsonObject.of(entry.document()).properties().keySet().stream())
                .distinct()
                .limit(MOST_DOCUMENT_COLUMNS + 1)
                .toList();
        boolean whole = names.size() > MOST_DOCUMENT_COLUMNS;
        var table = new Table(Stream.concat(Stream.of("key"), whole ? Stream.of("document") : names.stream())
                .toArray(String[]::new));
        for (Keyed<Json> entry : keyed) {
            Stream<Json> cells =
                    whole ? Stream.of(entry.document()) : names.stream().map(JsonObject.of(entry.document())::get);
            table.add(Stream.concat(Stream.of(entry.key()), cells).toList());
        }
        return table;
    }

    /** Adds a row as {@link #add} does. */
    public void row(@Nullable Object... cells) {
        add(Arrays.asList(cells));
    }

    /** Adds a row of values, which are spelt as in HTTP. Null is an empty cell. */
    public void add(List<?> cells) {
        rows.add(cells.stream().map(Table::cell).map(TerminalText::escape).toList());
    }

    private static String cell(@Nullable Object value) {
        if (value instanceof String text) {
            return text;
        }
        Json json = WireJson.write(value);
        return json.isNull() ? "" : JsonObject.text(json);
    }

    /** Prints nothing if there are no rows. */
    public void print(Output out) {
        if (rows.size() == 1) {
            return;
        }
        int columns = rows.get(0).size();
        int[] widths = new int[columns];
        boolean[] numeric = new boolean[columns];
        for (int i = 0; i < columns; i++) {
            int column = i;
            widths[i] = Math.min(
                    WIDEST_COLUMN,
                    rows.stream()
                            .mapToInt(row -> TerminalText.width(row.get(column)))
                            .max()
                            .orElseThrow());
            numeric[i] = rows.stream()
                    .skip(1)
                    .allMatch(row -> NUMBER.matcher(row.get(column)).matches());
        }
        rows.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
        for (List<String> row : rows) {
            var line = new StringJoiner("  ");
            for (int i = 0; i < columns; i++) {
                String padding = " ".repeat(Math.max(0, widths[i] - TerminalText.width(row.get(i))));
                line.add(numeric[i] ? padding + row.get(i) : row.get(i) + padding);
            }
            out.line(line.toString().stripTrailing());
        }
    }
}
