package dev.millrace.internal.term;

import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A length of time such as {@code 1 month 2 days}. In UTC every day has 24 hours. */
public record Interval(BigDecimal months, BigDecimal seconds) {
    private static final Pattern PART =
            Pattern.compile("\\G\\s*+([-+]?\\d{1,12}(?:\\.\\d{1,9})?)\\s*+([a-zA-Z]++)\\s*+");
    private static final Map<String, Integer> MONTHS = Map.of("year", 12, "month", 1, "mon", 1);
    private static final Map<String, Double> SECONDS = Map.of(
            "week",
            604_800.0,
            "day",
            86_400.0,
            "hour",
            3_600.0,
            "minute",
            60.0,
            "min",
            60.0,
            "second",
            1.0,
            "sec",
            1.0,
            "millisecond",
            0.001);

    /** Returns nothing unless the text is numbers with units, and the months are whole. */
    public static Optional<Interval> parse(String text) {
        BigDecimal months = BigDecimal.ZERO;
        BigDecimal seconds = BigDecimal.ZERO;
        int end = 0;
        for (Matcher part = PART.matcher(text); part.find(); end = part.end()) {
            var count = new BigDecimal(part.group(1));
            String unit = TimeFunctions.singular(part.group(2));
            if (!MONTHS.containsKey(unit) && !SECONDS.containsKey(unit)) {
                return Optional.empty();
            }
            months = months.add(count.multiply(BigDecimal.valueOf(MONTHS.getOrDefault(unit, 0))));
            seconds = seconds.add(count.multiply(BigDecimal.valueOf(SECONDS.getOrDefault(unit, 0.0))));
        }
        return end > 0 && end == text.length() && months.stripTrailingZeros().scale() <= 0
                ? Optional.of(new Interval(months, seconds))
                : Optional.empty();
    }

    public Interval negated() {
        return new Interval(months.negate(), seconds.negate());
    }
}
