package dev.millrace.server.importer.parse;

import dev.millrace.internal.limit.Limits;
import dev.millrace.server.importer.parse.FileOptions.Decimal;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads numbers as people and spreadsheets write them, and refuses those that could mean two things. */
public final class NumberFormats {
    private static final Pattern JSON = Pattern.compile("(-?)(0|[1-9]\\d*)(?:\\.(\\d+))?(?:[eE]([-+]?\\d{1,9}))?");
    private static final Pattern SIGNED = Pattern.compile("\\((.+)\\)|[-−]\\h?(.+)|(.+)[-−]|\\+?(.+)");
    private static final Pattern POINT = spelling("\\.", ",");
    private static final Pattern COMMA = spelling(",", "\\.");
    private static final Pattern THOUSAND_OR_FRACTION = Pattern.compile("[1-9]\\d{0,2}[.,]\\d{3}");

    private final FileConvention<Decimal> decimal;
    private final boolean pointsMayGroup;

    /** @param pointsMayGroup whether the file looks as if it came from where 1.234 is over a thousand */
    public NumberFormats(FileConvention<Decimal> decimal, boolean pointsMayGroup) {
        this.decimal = decimal;
        this.pointsMayGroup = pointsMayGroup;
    }

    /** Returns the number in JSON notation, with all of its digits. */
    public String read(String column, String cell) {
        Decimal option = decimal.option();
        Matcher signed = SIGNED.matcher(cell);
        if (signed.matches()) {
            int form = IntStream.rangeClosed(1, 4)
                    .filter(i -> signed.group(i) != null)
                    .findFirst()
                    .orElseThrow();
            String digits = signed.group(form);
            Matcher point = POINT.matcher(digits);
            Matcher comma = COMMA.matcher(digits);
            boolean byPoint = option != Decimal.COMMA && point.matches();
            boolean byComma = option != Decimal.POINT && comma.matches();
            if (byPoint != byComma) {
                decimal.show(byPoint ? Decimal.POINT : Decimal.COMMA, cell);
            } else if (byPoint && THOUSAND_OR_FRACTION.matcher(digits).lookingAt()) {
                Supplier<String> question = () -> BadRecord.quote(cell) + " in column " + BadRecord.quote(column)
                        + " may have a fraction or thousands; say which with --decimal point or --decimal comma";
                boolean isInDoubt = pointsMayGroup || digits.contains(",");
                byPoint = decimal.choose(Decimal.POINT, isInDoubt ? question : null) == Decimal.POINT;
            }
            if (byPoint || byComma) {
                return json(form < 4, byPoint ? point : comma);
            }
        }
        throw new BadRecord(BadRecord.quote(cell) + " in column " + BadRecord.quote(column) + " is not a number"
                + (option == null ? "" : " with a decimal " + option.name().toLowerCase(Locale.ROOT))
                + "; fix or empty the cell, or leave the column out of --numbers");
    }

    /** Formats a JSON number for use in a name: with no exponent, and with no fraction that is all zeros. */
    static String plain(String number) {
        Matcher parts = JSON.matcher(number);
        if (number.length() > Limits.ID_BYTES || !parts.matches() || Math.abs(exponent(parts)) > Limits.ID_BYTES) {
            return number;
        }
        var exact = new BigDecimal(number);
        BigDecimal stripped = exact.stripTrailingZeros();
        return (parts.group(4) != null || stripped.scale() <= 0 ? stripped : exact).toPlainString();
    }

    /** Returns one text for all spellings of a JSON number, in time linear in its length. */
    public static String canonical(String number) {
        Matcher parts = JSON.matcher(number);
        if (!parts.matches()) {
            return number;
        }
        String digits = parts.group(2) + Objects.toString(parts.group(3), "");
        int from = 0;
        int to = digits.length();
        while (from < to && digits.charAt(from) == '0') {
            from++;
        }
        while (from < to && digits.charAt(to - 1) == '0') {
            to--;
        }
        long exponent = exponent(parts) + parts.group(2).length() - to;
        return from == to ? "0" : parts.group(1) + digits.substring(from, to) + "e" + exponent;
    }

    private static long exponent(Matcher parts) {
        return parts.group(4) == null ? 0 : Long.parseLong(parts.group(4));
    }

    /** Groups are of three digits, or of two before the last as in India, and share one separator. */
    private static Pattern spelling(String mark, String grouping) {
        return Pattern.compile("(?=" + mark + "?\\d)(?<whole>\\d*|[1-9]\\d{0,2}(?<sep>[" + grouping
                + "\\h'’])(?:(?:\\d{3}\\k<sep>){0,20}|(?:\\d{2}\\k<sep>){1,20})\\d{3})(?:" + mark
                + "(?<fraction>\\d*))?(?<exponent>[eE][-+]?\\d+)?");
    }

    private static String json(boolean negative, Matcher parts) {
        var text = new StringBuilder(negative ? "-" : "");
        int start = text.length();
        parts.group("whole")
                .chars()
                .filter(Character::isDigit)
                .dropWhile(c -> c == '0')
                .forEach(c -> text.append((char) c));
        String fraction = Objects.toString(parts.group("fraction"), "");
        return text
                + (text.length() == start ? "0" : "")
                + (fraction.isEmpty() ? "" : "." + fraction)
                + Objects.toString(parts.group("exponent"), "");
    }
}
