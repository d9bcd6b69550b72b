package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.LongNode;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Pattern;

/**
 * Exact numbers. One that fits a long is always held as one, and none is printed with an exponent. What a program only
 * passes on keeps its trailing zeros; what it computes has none.
 */
final class Numbers {
    static final int MOST_DIGITS = 1_000;

    /** Every whole number of this many digits fits a long. */
    static final int LONG_DIGITS = 18;

    static final String UNSIGNED = "(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][-+]?+\\d++)?+";

    private static final Pattern NUMBER = Pattern.compile("\\s*+[-+]?+" + UNSIGNED + "\\s*+");
    private static final int SMALL_LENGTH = 4;

    private Numbers() {}

    static boolean looksLikeOne(String text) {
        return NUMBER.matcher(text).matches();
    }

    /** Reads a well-formed number. One that is too long can still be passed on, but fails wherever it is used. */
    static JsonNode parse(String text) {
        if (text.length() > 2 * MOST_DIGITS) {
            return new OversizedNumber(text);
        }
        try {
            var value = new BigDecimal(text);
            return digits(value) > MOST_DIGITS ? new OversizedNumber(text) : node(value);
        } catch (NumberFormatException exponentBeyondInt) {
            return new OversizedNumber(text);
        }
    }

    static boolean isOversized(JsonNode number) {
        return number instanceof OversizedNumber;
    }

    /** Returns a computed number. */
    static JsonNode of(BigDecimal value) {
        Budget.spend(2L * value.precision());
        BigDecimal bare = value.scale() > 0 ? value.stripTrailingZeros() : value;
        if (bare.signum() != 0 && digits(bare) > MOST_DIGITS) {
            throw tooLong();
        }
        return node(bare);
    }

    static BigDecimal decimal(JsonNode node) throws JqError {
        if (!node.isNumber()) {
            throw JqError.mismatch("a number", node);
        }
        return node.decimalValue();
    }

    /** Rounds down to a count or an index, stopping at the ends of an int's range. */
    static int count(JsonNode node) throws JqError {
        return (int) Math.floor(decimal(node).doubleValue());
    }

    /** Returns whether a number is so small that adding or multiplying two of its kind cannot overflow a long. */
    static boolean isSmall(JsonNode node) {
        return node.isIntegralNumber() && node.canConvertToInt();
    }

    /** Returns about how many characters a scalar other than a string takes. */
    static long length(JsonNode scalar) {
        if (scalar instanceof OversizedNumber oversized) {
            return oversized.text.length();
        }
        return scalar instanceof PlainNumber ? digits(scalar.decimalValue()) : SMALL_LENGTH;
    }

    /** Returns no less than the length of a number's JSON. */
    static long bytes(JsonNode number) {
        if (!number.isIntegralNumber()) {
            return length(number) + "-0.".length();
        }
        long length = number.longValue() < 0 ? 2 : 1;
        for (long rest = number.longValue() / 10; rest != 0; rest /= 10) {
            length++;
        }
        return length;
    }

    static MillraceException tooLong() {
        return Code.TOO_LARGE.failure("a number has over 1,000 digits; round it, or keep it as a text");
    }

    private static long digits(BigDecimal value) {
        return value.scale() <= 0
                ? (long) value.precision() - value.scale()
                : Math.max(value.precision(), value.scale());
    }

    private static JsonNode node(BigDecimal value) {
        if (value.scale() <= 0 && (value.signum() == 0 || value.toBigInteger().bitLength() < Long.SIZE)) {
            return LongNode.valueOf(value.longValue());
        }
        return new PlainNumber(value.scale() < 0 ? value.setScale(0, RoundingMode.UNNECESSARY) : value);
    }

    private static final class PlainNumber extends DecimalNode {
        private static final long serialVersionUID = 1;

        PlainNumber(BigDecimal value) {
            super(value);
        }

        @Override
        public String asText() {
            return decimalValue().toPlainString();
        }
    }

    private static final class OversizedNumber extends DecimalNode {
        private static final long serialVersionUID = 1;

        private final String text;

        OversizedNumber(String text) {
            super(BigDecimal.ZERO);
            this.text = text;
        }

        @Override
        public String asText() {
            return text;
        }

        @Override
        public BigDecimal decimalValue() {
            throw tooLong();
        }

        @Override
        public double doubleValue() {
            throw tooLong();
        }
    }
}
