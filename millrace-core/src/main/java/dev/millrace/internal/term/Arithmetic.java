package dev.millrace.internal.term;

import dev.millrace.spi.query.QueryErrors;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Computes as PostgreSQL's {@code numeric} does, within the digits that a field may have. */
final class Arithmetic {
    private static final int DIGITS = 1_000;
    private static final int DIGITS_OF_A_QUOTIENT = 16;

    /** PostgreSQL keeps a number in groups of four digits, and a quotient's scale depends on them. */
    private static final int GROUP = 4;

    private static final BigDecimal LARGEST_WHOLE = BigDecimal.valueOf(Integer.MAX_VALUE);

    private Arithmetic() {}

    static BigDecimal divide(BigDecimal dividend, BigDecimal divisor) {
        checkDivisor(divisor);
        int groups = weight(dividend) - weight(divisor) - (firstGroup(dividend) <= firstGroup(divisor) ? 1 : 0);
        int scale = Math.max(
                Math.max(DIGITS_OF_A_QUOTIENT - GROUP * groups, 0), Math.max(dividend.scale(), divisor.scale()));
        return dividend.divide(divisor, Math.min(scale, DIGITS), RoundingMode.HALF_UP);
    }

    /** Divides, and drops the fraction. */
    static BigDecimal quotient(BigDecimal dividend, BigDecimal divisor) {
        checkDivisor(divisor);
        return bounded(dividend.divide(divisor, 0, RoundingMode.DOWN));
    }

    static BigDecimal remainder(BigDecimal dividend, BigDecimal divisor) {
        checkDivisor(divisor);
        return dividend.subtract(dividend.divide(divisor, 0, RoundingMode.DOWN).multiply(divisor));
    }

    static BigDecimal round(BigDecimal number, int places, RoundingMode mode) {
        return bounded(number.setScale(Math.max(-2 * DIGITS, Math.min(places, DIGITS)), mode));
    }

    static BigDecimal bounded(BigDecimal number) {
        if (number.signum() != 0 && number.precision() - number.scale() > DIGITS) {
            throw QueryErrors.invalid(
                    "a computed number has over 1,000 digits before the point; leave such rows out with WHERE");
        }
        return number.setScale(Math.max(0, Math.min(number.scale(), DIGITS)), RoundingMode.HALF_UP);
    }

    /** Reads a count or a place. One that is beyond an {@code int} is beyond every string too. */
    static int whole(BigDecimal number) {
        if (number.scale() > 0 && number.stripTrailingZeros().scale() > 0) {
            throw QueryErrors.invalid("a function is given a fraction where it needs a whole number; round it first");
        }
        return number.min(LARGEST_WHOLE).max(LARGEST_WHOLE.negate()).intValue();
    }

    private static void checkDivisor(BigDecimal divisor) {
        if (divisor.signum() == 0) {
            throw QueryErrors.invalid("division by zero; divide by nullif(divisor, 0), which gives null there");
        }
    }

    private static int weight(BigDecimal number) {
        return number.signum() == 0 ? 0 : Math.floorDiv(number.precision() - number.scale() - 1, GROUP);
    }

    private static int firstGroup(BigDecimal number) {
        return number.abs().scaleByPowerOfTen(-GROUP * weight(number)).intValue();
    }
}
