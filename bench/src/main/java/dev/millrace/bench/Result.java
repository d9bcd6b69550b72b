package dev.millrace.bench;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One row's measurements.
 *
 * @param other empty where there is nothing to stand beside
 */
record Result(String name, String unit, List<Double> millrace, List<Double> other) {
    static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    Map<String, @Nullable Object> summary() {
        Map<String, @Nullable Object> summary = new LinkedHashMap<>();
        summary.put("ratio", other.isEmpty() ? null : median(millrace) / median(other));
        summary.put("millrace", median(millrace));
        summary.put("other", other.isEmpty() ? null : median(other));
        summary.put("unit", unit);
        return summary;
    }

    String line() {
        String ratio = other.isEmpty() ? "" : String.format(Locale.ROOT, "%.2f", median(millrace) / median(other));
        return line(name, ratio, spread(millrace), spread(other), unit);
    }

    static String line(Object... cells) {
        return String.format(
                Locale.ROOT, "%-28s %6s  %-36s %-36s %s", cells[0], cells[1], cells[2], cells[3], cells[4]);
    }

    private static String spread(List<Double> values) {
        return values.isEmpty()
                ? ""
                : figure(median(values)) + " (" + figure(Collections.min(values)) + " to "
                        + figure(Collections.max(values)) + ")";
    }

    private static String figure(double value) {
        return String.format(Locale.ROOT, value >= 100 ? "%,.0f" : value < 1 ? "%.3f" : "%.2f", value);
    }
}
