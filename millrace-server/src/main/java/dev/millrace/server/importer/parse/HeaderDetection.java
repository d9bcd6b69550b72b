package dev.millrace.server.importer.parse;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells a row of headings from a row of data, by the rows below it. */
final class HeaderDetection {
    /** A number, an amount, a date or a time. */
    private static final Pattern FIGURE = Pattern.compile("[-+−(\\p{Sc}\\h]*[.,]?\\d[-+−\\d.,:/'’\\hTZeE%)\\p{Sc}]*");

    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

    private HeaderDetection() {}

    /** Returns whether the first row has a word above a column of figures. */
    static boolean isEvident(List<List<String>> rows) {
        return columns(rows).anyMatch(column -> isWord(column.get(0)) && hasFiguresBelow(column));
    }

    /**
     * Returns whether the first row has a figure, or a value that its column repeats. An evident header may have years,
     * and may repeat a value.
     */
    static boolean looksLikeData(List<List<String>> rows) {
        boolean isEvident = isEvident(rows);
        return columns(rows)
                .filter(column -> !column.get(0).isEmpty())
                .anyMatch(column -> isWord(column.get(0))
                        ? !isEvident && column.lastIndexOf(column.get(0)) > 0
                        : !(isEvident && YEAR.matcher(column.get(0)).matches()));
    }

    /** Leaves out the first row where it comes again, as it does in files that were joined. */
    private static Stream<List<String>> columns(List<List<String>> rows) {
        if (rows.isEmpty()) {
            return Stream.empty();
        }
        List<String> first = Columns.headings(rows.get(0));
        List<List<String>> kept = Stream.concat(
                        Stream.of(first), rows.stream().map(Columns::headings).filter(row -> !row.equals(first)))
                .toList();
        return IntStream.range(0, first.size())
                .mapToObj(index -> kept.stream()
                        .map(row -> index < row.size() ? row.get(index) : "")
                        .toList());
    }

    /** Most will do, since such a column may have an "n/a". */
    private static boolean hasFiguresBelow(List<String> column) {
        List<String> below =
                column.stream().skip(1).filter(cell -> !cell.isEmpty()).toList();
        return 2 * below.stream().filter(HeaderDetection::isWord).count() < below.size();
    }

    static boolean isWord(String cell) {
        return !cell.isEmpty() && !FIGURE.matcher(cell).matches();
    }
}
