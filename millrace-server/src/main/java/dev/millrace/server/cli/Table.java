package dev.millrace.server.cli;

import dev.millrace.server.client.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Rows in aligned columns. Nothing is cut: a very long cell pushes the rest of its own row aside. */
final class Table {
    private static final int WIDEST_COLUMN = 48;
    private static final int MOST_DOCUMENT_COLUMNS = 12;
    private static final Pattern NUMBER = Pattern.compile("-?[\\d,]+(\\.\\d+)?|");

    private final List<List<String>> rows = new ArrayList<>();

    Table(String... headings) {
        add(Arrays.asList(headings));
    }

    /** Makes a table of some members of each object. */
    static Table of(List<Value> objects, String... members) {
        var table = new Table(members);
        objects.forEach(object -> table.add(Stream.of(members).map(object::get).toList()));
        return table;
    }

    /** Makes a table of {@code {key, document}}, with a column for each of the documents' members if they are few. */
    static Table ofDocuments(List<Value> keyed) {
        List<String> names = keyed.stream()
                .flatMap(entry -> entry.get("document").members().keySet().stream())
                .distinct()
                .limit(MOST_DOCUMENT_COLUMNS + 1)
                .toList();
        if (names.size() > MOST_DOCUMENT_COLUMNS) {
            return of(keyed, "key", "document");
        }
        var table = new Table(Stream.concat(Stream.of("key"), names.stream()).toArray(String[]::new));
        for (Value entry : keyed) {
            table.add(Stream.concat(Stream.of(entry.get("key")), names.stream().map(entry.get("document")::get))
                    .toList());
        }
        return table;
    }

    /** Adds a row of texts and {@link Value}s. JSON's null is an empty cell. */
    void add(List<?> cells) {
        rows.add(cells.stream()
                .map(cell -> cell instanceof Value value ? (value.isNull() ? "" : value.text()) : cell.toString())
                .map(Text::harmless)
                .toList());
    }

    /** Prints nothing if there are no rows. */
    void print(Output out) {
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
                            .mapToInt(row -> Text.width(row.get(column)))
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
                String padding = " ".repeat(Math.max(0, widths[i] - Text.width(row.get(i))));
                line.add(numeric[i] ? padding + row.get(i) : row.get(i) + padding);
            }
            out.line(line.toString().stripTrailing());
        }
    }
}
