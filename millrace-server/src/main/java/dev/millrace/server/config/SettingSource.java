package dev.millrace.server.config;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where settings were read from.
 *
 * @param file null for a definition that came as JSON
 * @param environment null where <code>${</code> is plain text
 */
record SettingSource(@Nullable Path file, @Nullable Map<String, String> environment) {
    static final SettingSource JSON = new SettingSource(null, null);

    private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{(?:([A-Za-z_]\\w*)(?::-([^{}]*))?})?");

    /** Replaces the references to variables. What a variable holds is never expanded again. */
    String expand(String text) {
        Map<String, String> variables = environment;
        return variables == null
                ? text
                : REFERENCE
                        .matcher(text)
                        .replaceAll(found -> Matcher.quoteReplacement(
                                found.group().startsWith("$$")
                                        ? "${"
                                        : value(variables, found.group(1), found.group(2))));
    }

    Path resolve(String path) {
        return (file == null ? Path.of(path) : file.toAbsolutePath().resolveSibling(path)).normalize();
    }

    MillraceException refuse(int line, String message) {
        return Code.INVALID_CONFIGURATION.failure(file == null ? message : file + ", line " + line + ": " + message);
    }

    private static String value(Map<String, String> variables, @Nullable String name, @Nullable String fallback) {
        if (name == null) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "${ begins no reference; write ${NAME} or ${NAME:-default}, or $${ for the characters themselves");
        }
        String value = variables.get(name);
        if (fallback != null && (value == null || value.isEmpty())) {
            return fallback;
        }
        if (value == null) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "the environment variable " + name + " is not set; set it, or write ${" + name + ":-default}");
        }
        return value;
    }
}
