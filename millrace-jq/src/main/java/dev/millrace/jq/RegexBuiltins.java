package dev.millrace.jq;

import static dev.millrace.jq.StringBuiltins.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.LinkedHashMap;
import java.util.regex.Matcher;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.PathOutput;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import org.jspecify.annotations.Nullable;

/** The builtins on regular expressions. */
final class RegexBuiltins {
    private RegexBuiltins() {}

    static void addTo(NativeBuiltins natives) {
        natives.addWithArguments("test", (in, source, flags) -> {
            Regex regex = Regex.of(source, flags);
            return BooleanNode.valueOf(regex.find(regex.matcher(text(in))));
        });
        natives.generator(
                "match/2", (in, values, output) -> match(text(in), Regex.of(values.get(0), values.get(1)), output));
        natives.addWithArguments("split", (in, source, flags) -> split(text(in), Regex.of(source, flags)));
        natives.raw(
                "_sub_impl/3",
                (scope, args, in, path, output, version) -> args.get(0).apply(scope, in, source -> {
                    args.get(2).apply(scope, in, flags -> {
                        output.emit(replace(text(in), Regex.of(source, flags), args.get(1), scope), null);
                    });
                }));
    }

    private static void match(String text, Regex regex, PathOutput output) throws JsonQueryException {
        Matcher matcher = regex.matcher(text);
        var points = new CodePoints(text);
        for (boolean more = true; more && regex.find(matcher); more = regex.global()) {
            ObjectNode match = describe(matcher, 0, points);
            var captures = new BoundedList();
            for (int group = 1; group <= matcher.groupCount(); group++) {
                captures.add(describe(matcher, group, points).put("name", name(regex, group)));
            }
            output.emit(match.set("captures", captures.array()), null);
        }
    }

    private static ObjectNode describe(Matcher matcher, int group, CodePoints points) {
        String text = matcher.group(group);
        StringBuiltins.reserve(text == null ? 0 : text.length());
        return JqValues.object(new LinkedHashMap<>())
                .put("offset", text == null ? -1 : points.before(matcher.start(group)))
                .put("length", text == null ? 0 : text.codePointCount(0, text.length()))
                .put("string", text);
    }

    private static JsonNode split(String text, Regex regex) {
        Matcher matcher = regex.matcher(text);
        var parts = new BoundedList();
        int start = 0;
        for (; regex.find(matcher); start = matcher.end()) {
            parts.add(TextNode.valueOf(text.substring(start, matcher.start())));
        }
        parts.add(TextNode.valueOf(text.substring(start)));
        return parts.array();
    }

    private static JsonNode replace(String text, Regex regex, Expression replacement, Scope scope)
            throws JsonQueryException {
        Matcher matcher = regex.matcher(text);
        var result = new StringBuilder();
        int start = 0;
        for (boolean more = true; more && regex.find(matcher); more = regex.global()) {
            ObjectNode captures = JqValues.object(new LinkedHashMap<>());
            for (int group = 1; group <= matcher.groupCount(); group++) {
                String name = name(regex, group);
                if (name != null) {
                    captures.put(name, matcher.group(group));
                }
            }
            JsonNode inserted = ControlFlow.first(replacement, scope, JqValues.seal(captures));
            StringBuiltins.append(result, text.substring(start, matcher.start()));
            StringBuiltins.append(result, inserted == null || inserted.isNull() ? "" : text(inserted));
            start = matcher.end();
        }
        StringBuiltins.append(result, text.substring(start));
        return TextNode.valueOf(result.toString());
    }

    private static @Nullable String name(Regex regex, int group) {
        return group > regex.names().size() || regex.names().get(group - 1).isEmpty()
                ? null
                : regex.names().get(group - 1);
    }
}
