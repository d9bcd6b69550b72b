package dev.millrace.spi.query;

import dev.millrace.internal.json.Times;
import dev.millrace.query.Field;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Turns a scalar into a value of a field's type, by the same rules for documents and for queries. */
public final class Scalars {
    /** The most on each side of the decimal point. It keeps {@code 1e999999999} from being written out by a sum. */
    private static final int DIGITS = 1_000;

    private static final int NUMBER_CHARACTERS = 2 * DIGITS + "-.e+0000".length();
    private static final int REPLACEMENT_CHARACTER = 0xFFFD;

    private Scalars() {}

    /** Returns the value that a string, or the text of a number or boolean, stands for; null if it does not fit. */
    public static @Nullable Object read(Field.Type type, String text) {
        return switch (type) {
            case KEYWORD, TEXT -> wellFormed(text);
            case NUMBER -> number(text.strip());
            case BOOLEAN -> bool(text.strip());
            case DATE -> Times.parse(text.strip()).orElse(null);
        };
    }

    public static Class<?> classOf(Field.Type type) {
        return switch (type) {
            case KEYWORD, TEXT -> String.class;
            case NUMBER -> BigDecimal.class;
            case BOOLEAN -> Boolean.class;
            case DATE -> Instant.class;
        };
    }

    /** Says what a field takes, for a message. */
    public static String need(Field field) {
        String need = switch (field.type()) {
            case KEYWORD, TEXT -> "text, a number or a boolean";
            case NUMBER -> "a number with at most 1,000 digits on each side of the point";
            case BOOLEAN -> "true or false";
            case DATE -> Times.FORMS;
        };
        return "the field " + QueryErrors.quote(field.name()) + " needs " + need;
    }

    public static @Nullable BigDecimal number(String text) {
        if (text.isEmpty() || text.length() > NUMBER_CHARACTERS) {
            return null;
        }
        try {
            var number = new BigDecimal(text);
            return number.scale() <= DIGITS && (long) number.precision() - number.scale() <= DIGITS ? number : null;
        } catch (NumberFormatException e) {
            return null;
        }
    }

    /** Returns the one spelling that equal numbers share: 5 for 5.0, and 10 for 1E+1. */
    public static BigDecimal canonical(BigDecimal number) {
        BigDecimal stripped = number.stripTrailingZeros();
        return stripped.setScale(Math.max(stripped.scale(), 0), RoundingMode.UNNECESSARY);
    }

    private static @Nullable Boolean bool(String text) {
        return (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) ? Boolean.valueOf(text) : null;
    }

    /** UTF-8 cannot hold half of a surrogate pair, and each index would mangle one in its own way. */
    private static String wellFormed(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                int[] points = text.codePoints()
                        .map(point -> Character.getType(point) == Character.SURROGATE ? REPLACEMENT_CHARACTER : point)
                        .toArray();
                return new String(points, 0, points.length);
            }
        }
        return text;
    }
}
