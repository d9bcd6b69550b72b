package dev.millrace.internal.view.fold;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.failure.Code;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.internal.json.Times;
import dev.millrace.json.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Locale;

/**
 * Orders the values that a view's {@code newest} gives. Each is a number, a time or a string, judged by itself: a string
 * that reads as a number or a time is one, since that is how CSV files and JSON carry them. Kinds have no order among each
 * other, so a key that gets two is parked, whichever comes first.
 */
final class Ranks {
    private Ranks() {}

    /** Returns whether a rank is above the highest so far, which is JSON's null at first. */
    static boolean isAbove(Json rank, Json highest) {
        Object given = read(rank);
        if (highest.isNull()) {
            return true;
        }
        Object held = read(highest);
        if (given instanceof BigDecimal left && held instanceof BigDecimal right) {
            return left.compareTo(right) > 0;
        }
        if (given instanceof Instant left && held instanceof Instant right) {
            return left.isAfter(right);
        }
        if (given instanceof String left && held instanceof String right) {
            return left.compareTo(right) > 0;
        }
        throw Code.INVALID_INPUT.failure(
                "newest gave " + kindOf(given) + " after " + kindOf(held) + ", and the two have no order; make it give"
                        + " one kind, or put a letter before every value to compare them all as strings");
    }

    private static Object read(Json rank) {
        JsonNode given = JsonCodec.tree(rank);
        if (!given.isNumber() && !given.isTextual()) {
            throw Code.INVALID_INPUT.failure(
                    "newest gave " + given.getNodeType().name().toLowerCase(Locale.ROOT)
                            + "; it must give a number, a time or a string for every event");
        }
        String text = given.asText();
        try {
            return new BigDecimal(text);
        } catch (NumberFormatException notANumber) {
            return Times.parse(text).map(Object.class::cast).orElse(text);
        }
    }

    private static String kindOf(Object rank) {
        return rank instanceof BigDecimal ? "a number" : rank instanceof Instant ? "a time" : "a string";
    }
}
