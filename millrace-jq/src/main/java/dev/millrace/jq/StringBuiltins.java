package dev.millrace.jq;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import java.util.Base64;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The builtins on strings. */
final class StringBuiltins {
    private StringBuiltins() {}

    static void addTo(NativeBuiltins natives) {
        natives.add("tostring", in -> in.isTextual() ? in : TextNode.valueOf(of(in)));
        natives.add("tojson", in -> TextNode.valueOf(json(in)));
        natives.add("fromjson", in -> parse(text(in)));
        natives.add("explode", in -> explode(text(in)));
        natives.add("implode", StringBuiltins::implode);
        natives.addWithArgument("split", (in, separator) -> split(text(in), text(separator)));
        natives.addWithArgument("join", (in, separator) -> join(in, separator.isNull() ? "" : text(separator)));
        natives.add("@base64", in -> TextNode.valueOf(Base64.getEncoder().encodeToString(of(in).getBytes(UTF_8))));
        Map.<String, UnaryOperator<String>>of(
                        "ascii_downcase", text -> shift(text, 'A', 'a'),
                        "ascii_upcase", text -> shift(text, 'a', 'A'),
                        "trim", String::strip,
                        "ltrim", String::stripLeading,
                        "rtrim", String::stripTrailing)
                .forEach((name, change) -> natives.add(name, in -> TextNode.valueOf(change.apply(text(in)))));
    }

    static String text(JsonNode node) throws JqError {
        if (!node.isTextual()) {
            throw JqError.mismatch("a string", node);
        }
        return node.textValue();
    }

    /** Returns a string as it is, and anything else as JSON. */
    static String of(JsonNode value) {
        return value.isTextual() ? value.textValue() : json(value);
    }

    /** Charges the budget for a string before it is made. */
    static void reserve(long characters) {
        JqValues.checkWeight(characters);
        Budget.spend(characters / 8);
    }

    /** Charges the budget for the worst case of looking for one string in another. */
    static void payForSearch(String text, String sought) {
        Budget.spend(text.length() / 32 + (long) text.length() * sought.length() / 512);
    }

    static JsonNode split(String text, String separator) {
        var parts = new BoundedList();
        if (separator.isEmpty()) {
            text.codePoints().forEach(point -> parts.add(TextNode.valueOf(Character.toString(point))));
        } else if (!text.isEmpty()) {
            payForSearch(text, separator);
            int start = 0;
            for (int end = text.indexOf(separator); end >= 0; end = text.indexOf(separator, start)) {
                parts.add(TextNode.valueOf(text.substring(start, end)));
                start = end + separator.length();
            }
            parts.add(TextNode.valueOf(text.substring(start)));
        }
        return parts.array();
    }

    static void append(StringBuilder text, String more) {
        JqValues.checkWeight((long) text.length() + more.length());
        Budget.spend(1 + more.length() / 8);
        text.append(more);
    }

    private static String json(JsonNode value) {
        reserve(JqValues.weight(value));
        return value.isNumber()
                ? value.asText()
                : JqJson.write(value, JqValues.MOST_DEPTH).toString();
    }

    private static JsonNode parse(String text) throws JqError {
        Budget.spend(50 + text.length());
        JqValues.checkWeight(4L * text.length());
        try {
            return JqJson.read(Json.parse(text));
        } catch (MillraceException e) {
            throw new JqError("fromjson: " + e.getMessage());
        }
    }

    private static JsonNode join(JsonNode items, String separator) throws JqError {
        var joined = new StringBuilder();
        String before = "";
        for (JsonNode item : ContainerBuiltins.iterable(items)) {
            if (item.isContainerNode()) {
                throw JqError.mismatch("strings or numbers to join", item);
            }
            append(joined, before);
            append(joined, item.isNull() ? "" : item.asText());
            before = separator;
        }
        return TextNode.valueOf(joined.toString());
    }

    private static JsonNode explode(String text) {
        var points = new BoundedList();
        text.codePoints().forEach(point -> points.add(LongNode.valueOf(point)));
        return points.array();
    }

    private static JsonNode implode(JsonNode points) throws JqError {
        var text = new StringBuilder();
        for (JsonNode number : ContainerBuiltins.array(points)) {
            int point = Numbers.count(number);
            append(text, Character.toString(Character.isValidCodePoint(point) ? point : 0xFFFD));
        }
        return TextNode.valueOf(text.toString());
    }

    private static String shift(String text, char from, char to) {
        char[] letters = text.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            if (letters[i] >= from && letters[i] <= from + 'z' - 'a') {
                letters[i] = (char) (letters[i] - from + to);
            }
        }
        return new String(letters);
    }
}
