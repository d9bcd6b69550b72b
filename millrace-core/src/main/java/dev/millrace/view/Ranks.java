package dev.millrace.view;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import dev.millrace.json.JsonCodec;
import dev.millrace.json.Times;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;

/** Orders the values that a view's {@code newest} gives. */
final class Ranks {
    private Ranks() {}

    /**
     * Returns whether a rank is above the highest so far, which is JSON's null at first. Texts that both read as
     * numbers or as times compare as such, since that is how CSV files and JSON carry them.
     */
    static boolean isAbove(Json rank, Json highest) {
        JsonNode given = JsonCodec.tree(rank);
        if (!given.isNumber() && !given.isTextual()) {
            throw new MillraceException(
                    Code.INVALID_INPUT,
                    "newest gave " + given.getNodeType().name().toLowerCase(Locale.ROOT)
                            + "; it must give a number, a time or a text for every event");
        }
        if (highest.isNull()) {
            return true;
        }
        String left = given.asText();
        String right = JsonCodec.tree(highest).asText();
        int order = compare(number(left), number(right))
                .or(() -> compare(Times.parse(left), Times.parse(right)))
                .orElseGet(() -> left.compareTo(right));
        return order > 0;
    }

    private static <C extends Comparable<C>> Optional<Integer> compare(Optional<C> left, Optional<C> right) {
        return left.flatMap(value -> right.map(value::compareTo));
    }

    private static Optional<BigDecimal> number(String text) {
        try {
            return Optional.of(new BigDecimal(text));
        } catch (NumberFormatException e) {
            return Optional.empty();
        }
    }
}
