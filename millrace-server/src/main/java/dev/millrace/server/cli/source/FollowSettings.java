package dev.millrace.server.cli.source;

import dev.millrace.json.Json;
import dev.millrace.query.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes the settings that {@code follow} stands for. */
record FollowSettings(String address, String table, List<String> includes) {
    private static final int NAME_CHARACTERS = 48;
    private static final Pattern PLAIN = Pattern.compile("(?!(?i:null|true|false)$)[A-Za-z_][\\w.]*");

    /** Returns the name of the source and the view: the table's, without its schema, as far as a name can spell it. */
    String name() {
        String bare = table.replaceFirst("^(\"[^\"]*\"|[^.\"]*)\\.", "")
                .replace("\"", "")
                .replaceAll("[^\\w-]", "_");
        String name = bare.matches("[A-Za-z].*") ? bare : "t" + bare;
        return name.substring(0, Math.min(name.length(), NAME_CHARACTERS));
    }

    /** Returns the view's definition. */
    Json view(int version, List<Field> fields) {
        return Json.of(Map.of(
                "version", version, "source", name(), "fields", typesOf(fields), "search", Map.of("match", "best")));
    }

    /** Returns the settings as a file would have them, without the password. */
    String yaml(int version, List<Field> fields) {
        String bare = address.replaceFirst("^(\\w+://[^:/?]*):[^/?]*@", "$1@")
                .replaceAll("(?<=[?&])(ssl)?password=[^&]*&?", "")
                .replaceFirst("[?&]$", "");
        List<String> lines = new ArrayList<>(List.of(
                "sources:", "  " + scalar(name()) + ":", "    from: " + scalar(bare), "    table: " + scalar(table)));
        if (!includes.isEmpty()) {
            lines.add(includes.stream()
                    .map(FollowSettings::scalar)
                    .collect(Collectors.joining(", ", "    include: [", "]")));
        }
        lines.addAll(List.of(
                "views:",
                "  " + scalar(name()) + ":",
                "    version: " + version,
                "    source: " + scalar(name()),
                "    fields:"));
        typesOf(fields).forEach((field, type) -> lines.add("      " + scalar(field) + ": " + type));
        lines.add("    search: {match: best}");
        return String.join("\n", lines) + "\n";
    }

    private static Map<String, String> typesOf(List<Field> fields) {
        Map<String, String> types = new LinkedHashMap<>();
        fields.stream()
                .filter(field ->
                        !field.name().equals(Field.KEY) && !field.name().contains("${"))
                .forEach(field -> types.put(field.name(), field.type().name().toLowerCase(Locale.ROOT)));
        return types;
    }

    private static String scalar(String text) {
        return PLAIN.matcher(text).matches()
                ? text
                : Json.of(text.replace("${", "$${")).toString();
    }
}
