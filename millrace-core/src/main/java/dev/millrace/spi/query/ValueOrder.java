package dev.millrace.spi.query;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The order of fields' values, which are {@link String}, {@link BigDecimal}, {@link Boolean} or {@link Instant}.
 * {@link ValueWriter} and {@link ValueReader} have their binary form.
 */
public final class ValueOrder {
    /** Puts null after every value. */
    public static final Comparator<@Nullable Object> NULLS_LAST = Comparator.nullsLast(ValueOrder::compare);

    private ValueOrder() {}

    /** Compares two values of one class: strings by code point, and numbers by size, so that 5 equals 5.0. */
    @SuppressWarnings("unchecked") // Each class of values is comparable with itself.
    public static int compare(Object left, Object right) {
        return left instanceof String text
                ? compareStrings(text, (String) right)
                : ((Comparable<Object>) left).compareTo(right);
    }

    /**
     * Returns a string that stands for a value in an index. Two values of one class get equal strings exactly if they
     * {@linkplain #compare compare} equal, and otherwise strings in the same order by code point, and so by UTF-8 byte.
     *
     * <p>A string stands for itself, and all else is ASCII. {@link String#compareTo} is not by code point: it puts
     * U+E000 to U+FFFF after the characters beyond them. An index that sorts with it needs {@link #sortableInUtf16}.
     */
    public static String sortable(Object value) {
        if (value instanceof BigDecimal number) {
            return sortableNumber(number);
        }
        if (value instanceof Instant time) {
            return sortableNumber(BigDecimal.valueOf(time.getEpochSecond()).add(BigDecimal.valueOf(time.getNano(), 9)));
        }
        return value.toString();
    }

    /** Returns what {@link #sortable} does, for an index that sorts by {@link String#compareTo} and holds any chars. */
    public static String sortableInUtf16(Object value) {
        String text = sortable(value);
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= Character.MIN_SURROGATE) {
                var ranks = new StringBuilder(text.length());
                text.chars().forEach(unit -> ranks.append((char) rank((char) unit)));
                return ranks.toString();
            }
        }
        return text;
    }

    /** Returns values in order, with one of each that compare equal. */
    public static Set<Object> distinct(Collection<Object> values) {
        var distinct = new TreeSet<Object>(ValueOrder::compare);
        distinct.addAll(values);
        return distinct;
    }

    /** Returns about how many bytes of memory a value, a list of values or a null takes. */
    public static long weight(@Nullable Object value) {
        if (value instanceof List<?> values) {
            return 32 + values.stream().mapToLong(ValueOrder::weight).sum();
        }
        if (value instanceof BigDecimal number) {
            return 32L + number.precision() / 2;
        }
        return value instanceof String text ? 32L + text.length() : 8;
    }

    private static int compareStrings(String left, String right) {
        int shared = Math.min(left.length(), right.length());
        for (int i = 0; i < shared; i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return rank(left.charAt(i)) - rank(right.charAt(i));
            }
        }
        return left.length() - right.length();
    }

    /** Moves the surrogates above all other UTF-16 units, where the characters that they spell belong. */
    private static int rank(char unit) {
        return unit < Character.MIN_SURROGATE ? unit : unit <= Character.MAX_SURROGATE ? unit + 0x2000 : unit - 0x800;
    }

    /** Writes sign, exponent and digits. A negative number has its digits complemented, and ends with a letter. */
    private static String sortableNumber(BigDecimal number) {
        if (number.signum() == 0) {
            return "o";
        }
        String digits = number.unscaledValue().abs().toString();
        long exponent = (long) digits.length() - number.scale();
        int end = digits.length();
        while (digits.charAt(end - 1) == '0') {
            end--;
        }
        return number.signum() > 0
                ? "p" + sortableExponent(exponent) + digits.substring(0, end)
                : "n" + sortableExponent(-exponent) + complement(digits.substring(0, end)) + "z";
    }

    /** A letter for sign and length comes first, so that a longer exponent lies further from zero. */
    private static String sortableExponent(long exponent) {
        String digits = Long.toString(Math.abs(exponent));
        return exponent < 0
                ? (char) ('m' - digits.length()) + complement(digits)
                : (char) ('m' + digits.length()) + digits;
    }

    private static String complement(String digits) {
        var complemented = new StringBuilder(digits.length());
        digits.chars().forEach(digit -> complemented.append((char) ('0' + '9' - digit)));
        return complemented.toString();
    }
}
