package dev.millrace.server.cli.base;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.internal.http.JsonObject;
import dev.millrace.json.Json;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Words and numbers as a terminal shows them. */
public final class TerminalText {
    /** Controls, line separators, halves of surrogate pairs, and the marks that reorder what follows. */
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cs}\\x{2028}-\\x{202E}\\x{2066}-\\x{2069}]");

    private static final Pattern NO_WIDTH = Pattern.compile("[\\p{Mn}\\p{Me}\\p{Cf}]");
    private static final Pattern DOUBLE_WIDTH = Pattern.compile(
            "[\\x{1100}-\\x{115F}\\x{2E80}-\\x{A4CF}\\x{AC00}-\\x{D7A3}\\x{F900}-\\x{FAFF}\\x{FF00}-\\x{FF60}\\x{1F300}-\\x{1FAFF}\\x{20000}-\\x{3FFFD}]");

    private TerminalText() {}

    /** Escapes each character that a terminal would interpret, as JSON does. */
    static String escape(String text) {
        return CONTROL.matcher(text).replaceAll(match -> switch (match.group()) {
            case "\n" -> "\\\\n";
            case "\r" -> "\\\\r";
            case "\t" -> "\\\\t";
            default -> "\\\\u" + HexFormat.of().toHexDigits(match.group().charAt(0));
        });
    }

    /** Returns about how many columns an escaped string takes. */
    static int width(String text) {
        return text.codePointCount(0, text.length())
                + (int) (DOUBLE_WIDTH.matcher(text).results().count()
                        - NO_WIDTH.matcher(text).results().count());
    }

    public static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    public static String count(long count, String noun) {
        return number(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** Lays out a value with one property to a line. An array without objects stays on one line. */
    public static Stream<String> indented(Json value) {
        var printer = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withObjectEmptySeparator(""));
        try {
            return new ObjectMapper()
                    .writer(printer.withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE))
                    .writeValueAsString(expanded(value))
                    .lines();
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Turns what is to be indented into maps and lists. Jackson writes what stays {@link Json} as it is. */
    private static Object expanded(Json value) {
        if (value.isObject()) {
            Map<String, Object> properties = new LinkedHashMap<>();
            JsonObject.of(value).properties().forEach((name, property) -> properties.put(name, expanded(property)));
            return properties;
        }
        List<Json> elements = JsonObject.elements(value);
        return elements.stream().anyMatch(Json::isObject)
                ? elements.stream().map(TerminalText::expanded).toList()
                : value;
    }

    /** Spells a throttle. */
    public static String atMost(double perSecond) {
        return "at most " + BigDecimal.valueOf(perSecond).stripTrailingZeros().toPlainString() + "/s";
    }
}
