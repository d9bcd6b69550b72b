package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.Function;
import net.thisptr.jackson.jq.Output;
import net.thisptr.jackson.jq.PathOutput;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.exception.JsonQueryException;

/** A table of the builtins that are written in Java, by name and number of arguments, such as {@code split/1}. */
final class NativeBuiltins {
    private final Map<String, Function> functions = new HashMap<>();

    interface Unary {
        JsonNode apply(JsonNode in) throws JsonQueryException;
    }

    interface Binary {
        JsonNode apply(JsonNode in, JsonNode argument) throws JsonQueryException;
    }

    interface Ternary {
        JsonNode apply(JsonNode in, JsonNode first, JsonNode second) throws JsonQueryException;
    }

    interface Generator {
        void apply(JsonNode in, List<JsonNode> arguments, PathOutput output) throws JsonQueryException;
    }

    static Map<String, Function> all() {
        var natives = new NativeBuiltins();
        natives.addControl();
        MathBuiltins.addTo(natives);
        StringBuiltins.addTo(natives);
        RegexBuiltins.addTo(natives);
        ContainerBuiltins.addTo(natives);
        DateBuiltins.addTo(natives);
        return natives.functions;
    }

    void add(String name, Unary body) {
        raw(name + "/0", (scope, args, in, path, output, version) -> output.emit(body.apply(in), null));
    }

    void addWithArgument(String name, Binary body) {
        generator(name + "/1", (in, arguments, output) -> output.emit(body.apply(in, arguments.get(0)), null));
    }

    void addWithArguments(String name, Ternary body) {
        generator(name + "/2", (in, values, output) -> output.emit(body.apply(in, values.get(0), values.get(1)), null));
    }

    /** Adds a function that is called once for each combination of its arguments' results. */
    void generator(String signature, Generator body) {
        raw(
                signature,
                (scope, args, in, path, output, version) ->
                        combine(scope, args, in, new ArrayList<>(), values -> body.apply(in, values, output)));
    }

    /** Adds a function that evaluates its arguments itself. */
    void raw(String signature, Function function) {
        functions.put(signature, function);
    }

    private void addControl() {
        add("error", in -> {
            throw new JqError(in);
        });
        generator("range/3", (in, arguments, output) -> ControlFlow.range(arguments, output));
        raw("limit/2", (scope, args, in, path, output, version) -> {
            Output limited = count -> ControlFlow.limit(Numbers.count(count), args.get(1), scope, in, path, output);
            args.get(0).apply(scope, in, limited);
        });
        addWithArguments(
                "setpath",
                (in, path, value) ->
                        new PathEditor(in).change(path, old -> value).result());
        addWithArgument(
                "delpaths",
                (in, paths) -> new PathEditor(in)
                        .remove(ContainerBuiltins.array(paths))
                        .result());
    }

    private interface OnValues {
        void accept(List<JsonNode> values) throws JsonQueryException;
    }

    private static void combine(Scope scope, List<Expression> args, JsonNode in, List<JsonNode> chosen, OnValues each)
            throws JsonQueryException {
        if (chosen.size() == args.size()) {
            each.accept(chosen);
            return;
        }
        args.get(chosen.size()).apply(scope, in, value -> {
            List<JsonNode> more = new ArrayList<>(chosen);
            more.add(value);
            combine(scope, args, in, more, each);
        });
    }
}
