package dev.millrace.internal.term;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.Times;
import dev.millrace.spi.query.QueryErrors;
import dev.millrace.spi.query.Scalars;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Converts values as {@code CAST} does. */
public final class Casts {
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .appendPattern("uuuu-MM-dd HH:mm:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .appendLiteral("+00")
            .toFormatter(Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final Set<String> TRUE = Set.of("true", "t", "yes", "y", "on", "1");
    private static final Set<String> FALSE = Set.of("false", "f", "no", "n", "off", "0");

    private Casts() {}

    /** Reads a time, which is in UTC unless it has an offset. */
    public static Optional<Instant> parseTime(String text) {
        return Times.parse(text.strip()).or(() -> Times.parse(text.strip() + "Z"));
    }

    static String text(Object value) {
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        }
        return value instanceof Instant time ? TIME.format(time) : value.toString();
    }

    static BigDecimal number(Object value) {
        BigDecimal number = value instanceof String text ? Scalars.number(text.strip()) : (BigDecimal) value;
        if (number == null) {
            throw unfit("a number");
        }
        return number;
    }

    static BigDecimal integer(Object value) {
        if (value instanceof Boolean flag) {
            return flag ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        BigDecimal number = number(value);
        if (value instanceof String && number.scale() != 0) {
            throw unfit("a whole number");
        }
        return Arithmetic.round(number, 0, RoundingMode.HALF_UP);
    }

    static Boolean bool(Object value) {
        String text = value.toString().strip().toLowerCase(Locale.ROOT);
        if (!TRUE.contains(text) && !FALSE.contains(text)) {
            throw unfit("true or false");
        }
        return TRUE.contains(text);
    }

    static Instant time(Object value) {
        return value instanceof String text ? parseTime(text).orElseThrow(() -> unfit("a time")) : (Instant) value;
    }

    private static MillraceException unfit(String needed) {
        return QueryErrors.invalid(
                "CAST is given a string that is not " + needed + "; fix it, or leave such rows out with WHERE");
    }
}
