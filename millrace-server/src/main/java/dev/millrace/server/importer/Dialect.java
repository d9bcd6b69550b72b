package dev.millrace.server.importer;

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
 * @param linesAbove how many lines precede the header
 */
record Dialect(char delimiter, long linesAbove) {
    private static final String DELIMITERS = ",;\t|";
    private static final Pattern SEP_LINE = Pattern.compile("\"?sep=(.)\"?[,;\\t]*", Pattern.CASE_INSENSITIVE);
    private static final int SAMPLED_LINES = 50;

    /** A line that could be the header, and the evidence for it. */
    private record Candidate(Dialect dialect, long wantedColumns, boolean headsATable, long rowsAlike, int width) {}

    /**
     * Finds the header in the start of a file: the first line that has the wanted columns, or else that is as wide as
     * most rows below it. Of several delimiters, the one that gives the most rows of the header's width wins.
     */
    static Dialect of(String sample, @Nullable Character given, Collection<String> wanted) {
        List<String> lines = sample.lines().limit(SAMPLED_LINES).toList();
        Matcher sep = SEP_LINE.matcher(lines.isEmpty() ? "" : lines.get(0));
        int first = sep.matches() ? 1 : 0;
        String delimiters =
                given != null ? given.toString() : first == 1 && !sep.group(1).equals("\"") ? sep.group(1) : DELIMITERS;
        List<Candidate> candidates = new ArrayList<>();
        for (int i = 0; i < delimiters.length(); i++) {
            for (int line = first; line < lines.size(); line++) {
                var dialect = new Dialect(delimiters.charAt(i), line);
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
                .orElse(new Dialect(delimiters.charAt(0), first));
    }

    /** Spaces around a cell are dropped, unless they are within its quotes. */
    CSVFormat format() {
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
