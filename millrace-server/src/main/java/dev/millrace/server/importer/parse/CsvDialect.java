package dev.millrace.server.importer.parse;

import dev.millrace.failure.MillraceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/**
 * How a CSV file is laid out.
 *
 * @param linesAbove how many lines precede the header, or else the first row
 * @param hasHeader false if {@code --columns} stands in for it
 */
public record CsvDialect(char delimiter, long linesAbove, boolean hasHeader) {
    private static final String DELIMITERS = ",;\t|";
    private static final Pattern SEP_LINE = Pattern.compile("\"?sep=(.)\"?[,;\\t]*", Pattern.CASE_INSENSITIVE);
    private static final int SAMPLED_LINES = 50;

    /** A line that could be the header, and the evidence for it. */
    private record Candidate(CsvDialect dialect, long wantedColumns, boolean headsATable, long rowsAlike, int width) {}

    /**
     * Finds the header in the start of a file: the first line that has the wanted columns, or else that is as wide as
     * most rows below it. Of several delimiters, the one that gives the most rows of the header's width wins.
     *
     * @param columns the names of the columns, for a file that need not have a header
     * @throws MillraceException if the first row may be a record, or may be a header in spite of the names
     */
    public static CsvDialect of(
            String sample, @Nullable Character given, Collection<String> wanted, List<String> columns) {
        List<String> lines = sample.lines().limit(SAMPLED_LINES).toList();
        Matcher sep = SEP_LINE.matcher(lines.isEmpty() ? "" : lines.get(0));
        int first = sep.matches() ? 1 : 0;
        String delimiters =
                given != null ? given.toString() : first == 1 && !sep.group(1).equals("\"") ? sep.group(1) : DELIMITERS;
        CsvDialect found = search(lines, first, delimiters, columns.isEmpty() ? wanted : columns);
        if (columns.isEmpty()) {
            if (!found.namesAny(lines, wanted)) {
                if (given != null) {
                    found.refuseOtherDelimiter(lines);
                }
                return found.unaided(lines, first, wanted.isEmpty());
            }
            if (found.linesAbove == first) {
                return found;
            }
            CsvDialect upper = search(lines, first, String.valueOf(found.delimiter), List.of());
            return found.isARecordOf(upper.table(lines), lines, wanted) ? upper : found;
        }
        List<List<String>> table = found.table(lines);
        boolean hasTheseHeadings =
                !table.isEmpty() && folded(Columns.headings(table.get(0))).equals(folded(columns));
        return hasTheseHeadings ? found : headless(lines, first, delimiters, columns);
    }

    private static CsvDialect search(List<String> lines, int first, String delimiters, Collection<String> wanted) {
        List<Candidate> candidates = new ArrayList<>();
        for (int i = 0; i < delimiters.length(); i++) {
            for (int line = first; line < lines.size(); line++) {
                var dialect = new CsvDialect(delimiters.charAt(i), line, true);
                dialect.judge(lines.subList(line, lines.size()), wanted).ifPresent(candidates::add);
            }
        }
        return candidates.stream()
                .min(Comparator.comparingLong((Candidate candidate) -> -candidate.wantedColumns())
                        .thenComparing(candidate -> !candidate.headsATable())
                        .thenComparingLong(candidate -> candidate.dialect().linesAbove())
                        .thenComparing(candidate -> candidate.width() == 1)
                        .thenComparingLong(candidate -> -candidate.rowsAlike())
                        .thenComparingInt(candidate -> -candidate.width()))
                .map(Candidate::dialect)
                .orElse(new CsvDialect(delimiters.charAt(0), first, true));
    }

    private static CsvDialect headless(List<String> lines, int first, String delimiters, List<String> columns) {
        int width = columns.size();
        CsvDialect best = delimiters
                .chars()
                .mapToObj(delimiter -> new CsvDialect((char) delimiter, first, false))
                .max(Comparator.comparingLong(dialect -> dialect.table(lines).stream()
                        .filter(row -> row.size() >= width && width(row) <= width)
                        .count()))
                .orElseThrow();
        List<List<String>> table = best.table(lines);
        boolean hasSomeHeadings =
                !table.isEmpty() && hasAny(table.get(0), columns) && !HeaderDetection.looksLikeData(table);
        if (hasSomeHeadings || HeaderDetection.isEvident(table)) {
            throw new BadRecord(
                    "the first row, " + BadRecord.quote(table.get(0))
                            + ", looks like a header, and --columns names other columns; leave the option out, or remove the row");
        }
        return best;
    }

    /**
     * Checks a header that has none of the columns that the options name. A row of several cells right above it is more likely to be the header of
     * rows that do not fit it than a title, and then the first of those is refused.
     */
    private CsvDialect unaided(List<String> lines, int first, boolean mayAsk) {
        List<List<String>> table = table(lines);
        if (linesAbove > first && !table.isEmpty()) {
            List<List<String>> above = rows(lines.get((int) linesAbove - 1));
            int width = above.isEmpty() ? 0 : width(above.get(0));
            if (width > 1 && (width >= width(table.get(0)) || !HeaderDetection.isEvident(table))) {
                return new CsvDialect(delimiter, linesAbove - 1, true).unaided(lines, first, mayAsk);
            }
        }
        if (mayAsk && HeaderDetection.looksLikeData(table)) {
            throw BadRecord.at(
                    linesAbove + 1,
                    0,
                    new BadRecord(BadRecord.quote(table.get(0)) + " looks like a record, and not like a header; "
                            + "name the columns with --columns A,B,C, which may repeat the row if it is the header"));
        }
        return this;
    }

    private boolean namesAny(List<String> lines, Collection<String> wanted) {
        List<List<String>> table = table(lines);
        return !table.isEmpty() && hasAny(table.get(0), wanted);
    }

    private static boolean hasAny(List<String> row, Collection<String> names) {
        return folded(names).stream().anyMatch(folded(row)::contains);
    }

    /**
     * Returns whether an option has named a value in a table that begins further up, rather than a heading. One row above
     * may be the upper half of a header, unless the value comes again.
     */
    private boolean isARecordOf(List<List<String>> whole, List<String> lines, Collection<String> wanted) {
        List<List<String>> own = table(lines);
        int rowsAbove = whole.size() - own.size();
        boolean comesAgain = own.stream().anyMatch(row -> !row.equals(own.get(0)) && hasAny(row, wanted));
        return rowsAbove > (comesAgain ? 0 : 1)
                && width(whole.get(0)) == width(own.get(0))
                && HeaderDetection.isEvident(whole)
                && HeaderDetection.looksLikeData(own);
    }

    /** With the wrong delimiter, each row would be one long cell. */
    private void refuseOtherDelimiter(List<String> lines) {
        if (headerWidth(lines) == 1
                && DELIMITERS
                        .chars()
                        .anyMatch(other -> new CsvDialect((char) other, linesAbove, true).headerWidth(lines) > 1)) {
            throw new BadRecord("the header, " + BadRecord.quote(table(lines).get(0))
                    + ", has another delimiter than --delimiter gives; leave the option out, or put the heading in"
                    + " quotes if it is just one");
        }
    }

    private int headerWidth(List<String> lines) {
        List<List<String>> table = table(lines);
        return table.isEmpty() ? 0 : width(table.get(0));
    }

    /** Returns the rows that are not empty, from the header on. */
    private List<List<String>> table(List<String> lines) {
        List<List<String>> rows = rows(lines.stream().skip(linesAbove).collect(Collectors.joining("\n")));
        rows.removeIf(row -> width(row) == 0);
        return rows;
    }

    private static List<String> folded(Collection<String> names) {
        return names.stream().map(Columns::fold).toList();
    }

    /** Spaces around a cell are dropped, unless they are within its quotes. */
    public CSVFormat format() {
        return CSVFormat.RFC4180
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreSurroundingSpaces(true)
                .get();
    }

    /** Returns the number of cells, less the empty ones at the end. */
    static int width(List<String> cells) {
        int width = cells.size();
        while (width > 0 && cells.get(width - 1).isEmpty()) {
            width--;
        }
        return width;
    }

    private Optional<Candidate> judge(List<String> lines, Collection<String> wanted) {
        List<List<String>> rows = rows(String.join("\n", lines));
        int width = rows.isEmpty() ? 0 : width(rows.get(0));
        if (width == 0) {
            return Optional.empty();
        }
        Set<String> names = rows.get(0).stream().map(Columns::fold).collect(Collectors.toSet());
        long found = wanted.stream().map(Columns::fold).filter(names::contains).count();
        rows.removeIf(row -> width(row) == 0);
        long alike = rows.stream()
                .filter(row -> row.size() >= width && width(row) <= width)
                .count();
        boolean headsATable = found > 0 ? !isCaption(rows) : width > 1 && alike > 1 && 2 * alike > rows.size();
        return Optional.of(new Candidate(this, found, headsATable, alike, width));
    }

    /** Returns whether the first row is narrower than a later one that repeats its first cell, as a header would. */
    private static boolean isCaption(List<List<String>> rows) {
        String caption = Columns.fold(rows.get(0).get(0));
        return rows.stream()
                .anyMatch(row -> width(row) > width(rows.get(0))
                        && row.stream().map(Columns::fold).anyMatch(caption::equals));
    }

    private List<List<String>> rows(String text) {
        List<List<String>> rows = new ArrayList<>();
        try (CSVParser parser = CSVParser.parse(text, format())) {
            for (CSVRecord row : parser) {
                rows.add(row.toList());
            }
        } catch (IOException | UncheckedIOException malformed) {
            // The sample may end within quotes, and a wrong delimiter trips over them: the rows so far are the
            // evidence.
        }
        return rows;
    }
}
