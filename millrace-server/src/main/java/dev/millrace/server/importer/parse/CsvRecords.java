package dev.millrace.server.importer.parse;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** Reads each row below a header as an object of strings, but for the columns that are said to hold numbers. */
public final class CsvRecords implements RecordReader {
    private static final Pattern TOTAL = Pattern.compile("(grand )?totals?:?|sum:?", Pattern.CASE_INSENSITIVE);

    private final LineStream lines;
    private final CsvDialect dialect;
    private final Set<String> wanted;
    private final List<String> columns;
    private final CellWriter values;
    private final CSVParser parser;
    private final Iterator<CSVRecord> rows;
    private final List<String> notes = new ArrayList<>();
    private List<String> headings = List.of();
    private List<String> names = List.of();
    private List<String> respelled = List.of();
    private final Set<String> headingWords = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private boolean hasUnnamedValues;
    private long line;

    /** The row that was read to see whether the one before it was the last. */
    private @Nullable PeekedRow ahead;

    private record PeekedRow(List<String> cells, long line) {}

    /**
     * @param wanted the columns that options name
     * @param columns what stands in for the header, if anything does
     */
    public CsvRecords(
            LineStream lines,
            BufferedReader text,
            CsvDialect dialect,
            Set<String> wanted,
            List<String> columns,
            CellWriter values)
            throws IOException {
        this.lines = lines;
        this.dialect = dialect;
        this.wanted = wanted;
        this.columns = columns;
        this.values = values;
        if (text.lines()
                        .limit(dialect.linesAbove())
                        .filter(above -> !above.isBlank() && !above.contains("sep="))
                        .count()
                > 0) {
            notes.add("The header is on line " + (dialect.linesAbove() + 1) + "; the text above it was left out.");
        }
        parser = CSVParser.parse(text, dialect.format());
        rows = parser.iterator();
    }

    @Override
    public @Nullable Json next() throws IOException {
        List<String> cells = nextRow();
        if (cells != null && names.isEmpty()) {
            readHeader(columns.isEmpty() ? cells : columns);
            cells = dialect.hasHeader() ? nextRow() : cells;
        }
        while (cells != null && repeatsHeader(cells)) {
            cells = nextRow();
        }
        if (cells == null) {
            return null;
        }
        refuseOtherHeader(cells);
        checkShape(cells);
        refuseTotals(cells);
        return record(cells);
    }

    @Override
    public long line() {
        return line;
    }

    @Override
    public boolean isTable() {
        return true;
    }

    @Override
    public List<String> respelled() {
        return respelled;
    }

    @Override
    public List<String> notes() {
        return notes;
    }

    /** Returns the next row that is not empty. */
    private @Nullable List<String> nextRow() throws IOException {
        PeekedRow read = ahead;
        if (read != null) {
            ahead = null;
            line = read.line();
            return read.cells();
        }
        try {
            while (true) {
                lines.endRecord();
                line = dialect.linesAbove() + parser.getCurrentLineNumber() + 1;
                if (!rows.hasNext()) {
                    return null;
                }
                List<String> cells = Arrays.asList(rows.next().values());
                if (CsvDialect.width(cells) > 0) {
                    return cells;
                }
            }
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof CSVException || e.getCause() instanceof LineStream.RecordTooLong) {
                throw new BadRecord("a quoted cell does not end as it should, or the row is over 8 MiB long; "
                        + "close the cell's quotes, and double any quote within it");
            }
            throw requireNonNull(e.getCause());
        }
    }

    private void readHeader(List<String> cells) {
        headings = Columns.headings(cells);
        names = Columns.name(headings, wanted);
        headings.stream().filter(HeaderDetection::isWord).forEach(headingWords::add);
        if (!names.equals(headings)) {
            notes.add("The columns were named as the options spell them: " + BadRecord.quote(names) + ".");
        }
    }

    /** Files that were joined end to end have their header several times. */
    private boolean repeatsHeader(List<String> cells) {
        return headings.size() > 1
                && cells.size() > 1
                && cells.get(1).strip().equals(headings.get(1))
                && Columns.headings(cells).equals(headings);
    }

    /** Under the first file's header, the rows of a joined file with other columns would get the wrong names. */
    private void refuseOtherHeader(List<String> cells) {
        if (!columns.isEmpty()) {
            return;
        }
        Set<String> found = new HashSet<>();
        for (String cell : cells) {
            String heading = cell.startsWith("\uFEFF") ? cell.substring(1) : cell;
            if (headingWords.contains(heading)) {
                found.add(heading);
            }
        }
        if (found.size() > 1 && 2 * found.size() > headings.size()) {
            throw new BadRecord("the row looks like the header of another file, with other columns; import each file "
                    + "by itself, or if the row is a record, repeat the first header in --columns");
        }
    }

    private void checkShape(List<String> cells) {
        if (cells.size() < names.size() || CsvDialect.width(cells) > names.size()) {
            int count = cells.size() < names.size() ? cells.size() : CsvDialect.width(cells);
            throw new BadRecord("the row has " + count + (count == 1 ? " cell" : " cells")
                    + (dialect.hasHeader() ? " and the header has " : " and --columns names ")
                    + names.size() + "; "
                    + (count < names.size()
                            ? "complete or remove the row"
                            : "quote any cell that holds the delimiter"));
        }
    }

    private void refuseTotals(List<String> cells) throws IOException {
        if (!isLikeTotals(cells.subList(0, names.size()))) {
            return;
        }
        long own = line;
        List<String> following = nextRow();
        ahead = following == null ? null : new PeekedRow(following, line);
        line = own;
        if (following == null) {
            throw new BadRecord("the last row looks like a row of totals; remove it, or move it up if it is a record");
        }
    }

    private static boolean isLikeTotals(List<String> cells) {
        int label = 0;
        while (cells.get(label).isEmpty()) {
            label++;
        }
        return cells.size() > 1
                && TOTAL.matcher(cells.get(label)).matches()
                && (cells.contains("") || cells.stream().skip(1).noneMatch(HeaderDetection::isWord));
    }

    private Json record(List<String> cells) throws IOException {
        boolean asWritten = true;
        var bytes = new ByteArrayOutputStream(256);
        try (JsonGenerator out = JsonCodec.generator(bytes)) {
            out.writeStartObject();
            for (int i = 0; i < names.size(); i++) {
                if (!names.get(i).isEmpty()) {
                    asWritten &= values.write(out, names.get(i), cells.get(i));
                } else if (!cells.get(i).isEmpty()) {
                    out.writeStringField(nameUnnamed(i), cells.get(i));
                }
            }
            out.writeEndObject();
        }
        respelled = asWritten ? List.of() : cells;
        return Json.trusted(bytes.toByteArray());
    }

    /** Such a column is how pandas and R save the names or numbers of rows. */
    private String nameUnnamed(int index) {
        String name = Columns.unnamed(index);
        if (names.contains(name)) {
            throw new BadRecord("column " + (index + 1) + " has a value but no heading; name it in the header");
        }
        if (!hasUnnamedValues) {
            hasUnnamedValues = true;
            notes.add("A column without a heading is named by its place, as in " + BadRecord.quote(name) + ".");
        }
        return name;
    }
}
