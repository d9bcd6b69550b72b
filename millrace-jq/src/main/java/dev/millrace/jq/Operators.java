package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;

/** The binary operators, on exact numbers. */
final class Operators {
    private Operators() {}

    interface BinaryOperation {
        JsonNode apply(JsonNode left, JsonNode right) throws JqError;
    }

    static BinaryOperation named(String symbol) {
        return switch (symbol) {
            case "+" -> Operators::add;
            case "-" -> Operators::subtract;
            case "*" -> Operators::multiply;
            case "/" -> Operators::divide;
            case "%" -> Operators::remainder;
            case "//" -> (left, right) -> JqValues.isTrue(left) ? left : right;
            case "==" -> comparison(order -> order == 0);
            case "!=" -> comparison(order -> order != 0);
            case "<" -> comparison(order -> order < 0);
            case "<=" -> comparison(order -> order <= 0);
            case ">" -> comparison(order -> order > 0);
            case ">=" -> comparison(order -> order >= 0);
            default -> throw new IllegalArgumentException("no operator " + symbol);
        };
    }

    /** Adds two values. A draft on the left is extended in place. */
    static JsonNode add(JsonNode left, JsonNode right) throws JqError {
        if (Numbers.isSmall(left) && Numbers.isSmall(right)) {
            return LongNode.valueOf(left.longValue() + right.longValue());
        }
        if (left.isNull() || right.isNull()) {
            return left.isNull() ? right : left;
        }
        if (left.getNodeType() != right.getNodeType()) {
            throw mismatch(left, right, "added");
        }
        return switch (left.getNodeType()) {
            case NUMBER -> Numbers.of(left.decimalValue().add(right.decimalValue()));
            case STRING -> concatenate(left, right);
            case ARRAY ->
                (right.size() > left.size() / 32 ? JqValues.draftArray(left) : JqValues.editArray(left))
                        .addAll((ArrayNode) right);
            case OBJECT -> JqValues.editObject(left).setAll((ObjectNode) right);
            default -> throw mismatch(left, right, "added");
        };
    }

    static JsonNode subtract(JsonNode left, JsonNode right) throws JqError {
        if (Numbers.isSmall(left) && Numbers.isSmall(right)) {
            return LongNode.valueOf(left.longValue() - right.longValue());
        }
        if (left.isNumber() && right.isNumber()) {
            return Numbers.of(left.decimalValue().subtract(right.decimalValue()));
        }
        if (!left.isArray() || !right.isArray()) {
            throw mismatch(left, right, "subtracted");
        }
        Set<JsonNode> unwanted = new TreeSet<>(JqOrder::compare);
        right.forEach(unwanted::add);
        JqValues.DraftableArray rest = JqValues.draftArray(left);
        rest.items.removeIf(unwanted::contains);
        return rest;
    }

    private static JsonNode multiply(JsonNode left, JsonNode right) throws JqError {
        if (Numbers.isSmall(left) && Numbers.isSmall(right)) {
            return LongNode.valueOf(left.longValue() * right.longValue());
        }
        if (left.isNumber() && right.isNumber()) {
            return Numbers.of(left.decimalValue().multiply(right.decimalValue()));
        }
        if (left.isObject() && right.isObject()) {
            return merge(left, right);
        }
        if (left.isTextual() && right.isNumber()) {
            return repeat(left.textValue(), right);
        }
        if (left.isNumber() && right.isTextual()) {
            return repeat(right.textValue(), left);
        }
        throw mismatch(left, right, "multiplied");
    }

    private static JsonNode divide(JsonNode left, JsonNode right) throws JqError {
        if (left.isTextual() && right.isTextual()) {
            return StringBuiltins.split(left.textValue(), right.textValue());
        }
        BigDecimal divisor = divisor(left, right);
        return Numbers.of(left.decimalValue().divide(divisor, MathContext.DECIMAL128));
    }

    private static JsonNode remainder(JsonNode left, JsonNode right) throws JqError {
        BigDecimal divisor = divisor(left, right);
        return left.isIntegralNumber() && right.isIntegralNumber()
                ? LongNode.valueOf(left.longValue() % right.longValue())
                : Numbers.of(left.decimalValue().remainder(divisor));
    }

    private static BigDecimal divisor(JsonNode left, JsonNode right) throws JqError {
        if (!left.isNumber() || !right.isNumber()) {
            throw mismatch(left, right, "divided");
        }
        if (right.decimalValue().signum() == 0) {
            throw new JqError("a number cannot be divided by zero");
        }
        Budget.spend(Numbers.length(left) + Numbers.length(right));
        return right.decimalValue();
    }

    private static JsonNode concatenate(JsonNode first, JsonNode second) throws JqError {
        if (looksLikeNumber(second) && looksLikeNumber(first)) {
            throw new JqError("+ was given two texts that both look like numbers. To add them, import their CSV column"
                    + " with --numbers, or use tonumber; to join them, write \"\\(.a)\\(.b)\"");
        }
        if (first instanceof LongText || second instanceof LongText) {
            return LongText.join(first, second);
        }
        return JqValues.seal(TextNode.valueOf(first.textValue() + second.textValue()));
    }

    private static boolean looksLikeNumber(JsonNode text) {
        return LongText.length(text) <= Numbers.MOST_DIGITS && Numbers.looksLikeOne(text.textValue());
    }

    private static JsonNode repeat(String text, JsonNode times) throws JqError {
        // A repeated "0" is how programs pad.
        if (Numbers.looksLikeOne(text) && !text.equals("0")) {
            throw new JqError("* was given a text that looks like a number, and would repeat it. To multiply it, import"
                    + " its CSV column with --numbers, or use tonumber");
        }
        if (times.decimalValue().signum() <= 0) {
            return NullNode.instance;
        }
        int count = Math.max(1, Numbers.count(times));
        StringBuiltins.reserve((long) text.length() * count);
        return TextNode.valueOf(text.repeat(count));
    }

    private static JsonNode merge(JsonNode left, JsonNode right) {
        ObjectNode merged = JqValues.editObject(left);
        for (Map.Entry<String, JsonNode> member : right.properties()) {
            JsonNode old = merged.path(member.getKey());
            JsonNode value = member.getValue();
            merged.set(member.getKey(), old.isObject() && value.isObject() ? merge(old, value) : value);
        }
        return merged;
    }

    private static BinaryOperation comparison(IntPredicate holds) {
        return (left, right) -> BooleanNode.valueOf(holds.test(JqOrder.compare(left, right)));
    }

    private static JqError mismatch(JsonNode left, JsonNode right, String done) {
        boolean textAndNumber = (left.isTextual() && right.isNumber()) || (left.isNumber() && right.isTextual());
        return new JqError(JqValues.describe(left) + " and " + JqValues.describe(right) + " cannot be " + done
                + (textAndNumber ? "; use tonumber or tostring, or import the CSV column with --numbers" : ""));
    }
}
