package dev.millrace.server.cli;

import dev.millrace.server.client.Value;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Words and numbers as a terminal shows them. */
final class Text {
    /** Controls, line separators, halves of surrogate pairs, and the marks that reorder what follows. */
    private static final Pattern HARMFUL = Pattern.compile("[\\p{Cc}\\p{Cs}\\x{2028}-\\x{202E}\\x{2066}-\\x{2069}]");

    private static final Pattern NO_WIDTH = Pattern.compile("[\\p{Mn}\\p{Me}\\p{Cf}]");
    private static final Pattern DOUBLE_WIDTH = Pattern.compile(
            "[\\x{1100}-\\x{115F}\\x{2E80}-\\x{A4CF}\\x{AC00}-\\x{D7A3}\\x{F900}-\\x{FAFF}\\x{FF00}-\\x{FF60}\\x{1F300}-\\x{1FAFF}\\x{20000}-\\x{3FFFD}]");

    private Text() {}

    /** Spells out each character that a terminal would obey, as JSON does. */
    static String harmless(String text) {
        return HARMFUL.matcher(text).replaceAll(match -> switch (match.group()) {
            case "\n" -> "\\\\n";
            case "\r" -> "\\\\r";
            case "\t" -> "\\\\t";
            default -> "\\\\u" + HexFormat.of().toHexDigits(match.group().charAt(0));
        });
    }

    /** Returns about how many columns a harmless text takes. */
    static int width(String text) {
        return text.codePointCount(0, text.length())
                + (int) (DOUBLE_WIDTH.matcher(text).results().count()
                        - NO_WIDTH.matcher(text).results().count());
    }

    static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    static String count(long count, String noun) {
        return number(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** Lays out a value with one member to a line. Arrays of scalars stay on one. */
    static List<String> indented(Value value) {
        List<String> lines = new ArrayList<>();
        indent("", "", value, "", lines);
        return lines;
    }

    private static void indent(String margin, String label, Value value, String comma, List<String> lines) {
        List<Value> parts = value.isObject() ? List.copyOf(value.members().values()) : value.elements();
        if (parts.isEmpty() || (value.isArray() && parts.stream().noneMatch(Value::isObject))) {
            lines.add(margin + label + value + comma);
            return;
        }
        lines.add(margin + label + (value.isObject() ? "{" : "["));
        Iterator<String> names = value.members().keySet().iterator();
        for (int i = 0; i < parts.size(); i++) {
            String name =
                    names.hasNext() ? "\"" + names.next().replace("\\", "\\\\").replace("\"", "\\\"") + "\": " : "";
            indent(margin + "  ", name, parts.get(i), i + 1 < parts.size() ? "," : "", lines);
        }
        lines.add(margin + (value.isObject() ? "}" : "]") + comma);
    }
}
