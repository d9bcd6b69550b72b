package dev.millrace.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.failure.Code;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the names that users give, and writes names and values into statements that can take no parameters. */
final class SqlNames {
    private static final String PART = "\"(?:[^\"\\x00]|\"\")+\"|[^.\"\\x00]+";
    private static final Pattern PARTS = Pattern.compile(PART);
    private static final Pattern PATH = Pattern.compile("(?:" + PART + ")(?:\\.(?:" + PART + "))*");

    private SqlNames() {}

    /** Splits a name at the dots outside quotes. The parts keep their quotes. */
    static List<String> parts(String path) {
        if (!PATH.matcher(path).matches()) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "\"" + path
                            + "\" is no name or path of names; join names with dots, and put one that holds a dot in double quotes");
        }
        return PARTS.matcher(path).results().map(MatchResult::group).toList();
    }

    /** Returns the names that a part may mean, best first: as it is written, and unless it is quoted, in lower case. */
    static List<String> meanings(String part) {
        return part.length() > 1 && part.startsWith("\"") && part.endsWith("\"")
                ? List.of(part.substring(1, part.length() - 1).replace("\"\"", "\""))
                : Stream.of(part, part.toLowerCase(Locale.ROOT)).distinct().toList();
    }

    /** Returns the one of some names that a part means. */
    static Optional<String> choose(String part, Collection<String> names) {
        return meanings(part).stream().filter(names::contains).findFirst();
    }

    static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Needs {@code standard_conforming_strings}. */
    static String literal(String text) {
        return '\'' + text.replace("'", "''") + '\'';
    }

    /** Returns the literal of an array, to be cast. */
    static String array(Collection<String> texts) {
        var array = new StringJoiner("\",\"", "{\"", "\"}").setEmptyValue("{}");
        texts.forEach(text -> array.add(text.replace("\\", "\\\\").replace("\"", "\\\"")));
        return literal(array.toString());
    }

    /** Returns a list of columns of one alias. */
    static String columns(String alias, List<String> names) {
        return names.stream().map(name -> alias + "." + quote(name)).collect(Collectors.joining(", "));
    }

    /** Returns 16 hexadecimal digits that stand for a text. */
    static String digest(String text) {
        return HexFormat.of()
                .toHexDigits(UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).getLeastSignificantBits());
    }
}
