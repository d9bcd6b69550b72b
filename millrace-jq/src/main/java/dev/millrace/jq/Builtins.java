package dev.millrace.jq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.millrace.internal.json.JsonCodec;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.thisptr.jackson.jq.BuiltinFunctionLoader;
import net.thisptr.jackson.jq.Function;
import net.thisptr.jackson.jq.Scope;

/**
 * Every function that a program can call. Of jackson-jq's, only those are used that are exact, bounded and free of
 * outside input. Those written in jq are compiled like a user's program, when first called.
 */
final class Builtins {
    private static final Set<String> LIBRARY_NATIVES = Set.of(
            "empty/0",
            "not/0",
            "type/0",
            "has/1",
            "path/1",
            "getpath/1",
            "startswith/1",
            "endswith/1",
            "ltrimstr/1",
            "rtrimstr/1",
            "utf8bytelength/0",
            "keys/0",
            "keys_unsorted/0",
            "to_entries/0",
            "@base64d/0");

    /** These take any value, and would print its numbers their own way, so they are only ever given a string. */
    private static final Set<String> LIBRARY_FORMATS = Set.of("@html", "@uri");

    private static final Set<String> LIBRARY_DEFINITIONS = Set.of(
            "@text",
            "@json",
            "arrays",
            "booleans",
            "del",
            "nulls",
            "objects",
            "numbers",
            "strings",
            "iterables",
            "scalars",
            "min",
            "max",
            "sort",
            "unique",
            "unique_by",
            "with_entries",
            "select",
            "map",
            "recurse",
            "last",
            "first",
            "nth",
            "any",
            "all",
            "match",
            "test",
            "capture",
            "scan",
            "splits",
            "sub",
            "gsub",
            "until",
            "while",
            "leaf_paths",
            "in",
            "inside",
            "combinations",
            "map_values",
            "pick");

    private static final Pattern DEFINITION = Pattern.compile("(?m)^def (@?\\w+)(?:\\((.*?)\\))?: (.*);$");
    private static final Map<String, Function> FUNCTIONS = new ConcurrentHashMap<>();
    private static final Map<String, JqDefinition> DEFINITIONS = new HashMap<>();

    private record JqDefinition(
            String name, @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> args, String body) {}

    static {
        Map<String, Function> library = BuiltinFunctionLoader.getInstance()
                .loadFunctionsFromServiceLoader(Builtins.class.getClassLoader(), TreeRewriter.VERSION);
        LIBRARY_NATIVES.forEach(signature -> FUNCTIONS.put(signature, requireNonNull(library.get(signature))));
        LIBRARY_FORMATS.forEach(name -> FUNCTIONS.put(name + "/0", onText(requireNonNull(library.get(name + "/0")))));
        FUNCTIONS.putAll(NativeBuiltins.all());
        try (InputStream theirs = Scope.class.getResourceAsStream("jq.json");
                InputStream ours = Builtins.class.getResourceAsStream("builtins.jq")) {
            ObjectReader reader = JsonCodec.builder().build().reader().with(JsonReadFeature.ALLOW_YAML_COMMENTS);
            for (JqDefinition each : reader.at("/functions").readValue(theirs, JqDefinition[].class)) {
                if (LIBRARY_DEFINITIONS.contains(each.name)) {
                    define(each);
                }
            }
            Matcher found = DEFINITION.matcher(new String(requireNonNull(ours).readAllBytes(), UTF_8));
            while (found.find()) {
                List<String> args = found.group(2) == null
                        ? List.of()
                        : List.of(found.group(2).split("; "));
                define(new JqDefinition(found.group(1), args, found.group(3)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Builtins() {}

    /** Returns each function's name and number of arguments, such as {@code map/1}. */
    static Set<String> signatures() {
        Set<String> all = new TreeSet<>(FUNCTIONS.keySet());
        all.addAll(DEFINITIONS.keySet());
        return all;
    }

    static boolean has(String signature) {
        return FUNCTIONS.containsKey(signature) || DEFINITIONS.containsKey(signature);
    }

    static Function get(String signature) {
        Function known = FUNCTIONS.get(signature);
        if (known != null) {
            return known;
        }
        return FUNCTIONS.computeIfAbsent(signature, absent -> {
            JqDefinition definition = requireNonNull(DEFINITIONS.get(signature));
            return TreeRewriter.function(definition.name(), definition.args(), definition.body());
        });
    }

    private static void define(JqDefinition definition) {
        DEFINITIONS.put(definition.name + "/" + definition.args.size(), definition);
    }

    private static Function onText(Function format) {
        return (scope, args, in, path, output, version) ->
                format.apply(scope, args, TextNode.valueOf(StringBuiltins.of(in)), null, output, version);
    }
}
