package dev.millrace.internal.search;

import dev.millrace.index.Highlight;
import dev.millrace.index.Highlight.Mark;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Cuts the passages around its marks out of a long value. */
final class Passages {
    private static final int LENGTH = 300;
    private static final int LEAD = 60;
    private static final int MOST = 3;

    private Passages() {}

    /** Returns a short value whole. Of a long one it returns the passages with the most different words marked, in order. */
    static List<Highlight> of(String value, List<Mark> marks) {
        if (value.length() <= LENGTH) {
            return List.of(new Highlight(value, marks));
        }
        var passages = new ArrayList<Highlight>();
        for (int first = 0, next = 0, end = 0; first < marks.size(); first = next) {
            int from = marks.get(first).from();
            int start = boundary(value, Math.max(end, from - LEAD), from);
            do {
                next++;
            } while (next < marks.size() && marks.get(next).to() <= start + LENGTH);
            int to = marks.get(next - 1).to();
            int most = Math.min(
                    start + LENGTH, next < marks.size() ? marks.get(next).from() : value.length());
            end = boundary(value, Math.max(to, most), to);
            passages.add(new Highlight(
                    value.substring(start, end),
                    marks.subList(first, next).stream()
                            .map(mark -> new Mark(mark.from() - start, mark.to() - start))
                            .toList()));
        }
        long[] variety = passages.stream().mapToLong(Passages::variety).toArray();
        return IntStream.range(0, passages.size())
                .boxed()
                .sorted(Comparator.comparingLong(number -> -variety[number]))
                .limit(MOST)
                .sorted()
                .map(passages::get)
                .toList();
    }

    /** Goes from the farthest place towards a mark, and stops beside the first space. With none, it stays between two characters. */
    private static int boundary(String value, int farthest, int mark) {
        if (farthest == 0 || farthest == value.length()) {
            return farthest;
        }
        int step = Integer.signum(mark - farthest);
        for (int at = farthest; ; at += step) {
            if (Character.isWhitespace(value.charAt(step > 0 ? at - 1 : at))) {
                return at;
            }
            if (at == mark) {
                return Character.isLowSurrogate(value.charAt(farthest)) ? farthest + step : farthest;
            }
        }
    }

    private static long variety(Highlight passage) {
        return passage.marks().stream()
                .map(mark -> passage.text().substring(mark.from(), mark.to()).toLowerCase(Locale.ROOT))
                .distinct()
                .count();
    }
}
