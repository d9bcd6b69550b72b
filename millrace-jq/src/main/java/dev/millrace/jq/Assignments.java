package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.path.RootPath;

/** The assignment operators, as jq 1.7 has them. */
final class Assignments {
    private Assignments() {}

    /** Returns the assignment with this symbol, such as {@code +=}. */
    static Expression of(String symbol, Expression target, Expression source) {
        if (symbol.equals("|=")) {
            return update(target, source);
        }
        Operators.BinaryOperation operator =
                symbol.equals("=") ? (old, value) -> value : Operators.named(symbol.substring(0, symbol.length() - 1));
        return (scope, in, path, output, requirePath) -> source.apply(scope, in, value -> {
            var edit = new PathEditor(in);
            eachPath(target, scope, in, place -> edit.change(place, old -> JqValues.seal(operator.apply(old, value))));
            output.emit(edit.result(), null);
        });
    }

    /** The first result replaces the old value; with none, the old value is removed. */
    private static Expression update(Expression target, Expression source) {
        return (scope, in, path, output, requirePath) -> {
            var edit = new PathEditor(in);
            var emptied = new BoundedList();
            eachPath(
                    target,
                    scope,
                    in,
                    place -> edit.change(place, old -> {
                        JsonNode value = ControlFlow.first(source, scope, old);
                        if (value == null) {
                            emptied.add(place);
                        }
                        return value == null ? old : value;
                    }));
            output.emit(edit.remove(emptied.list()).result(), null);
        };
    }

    private static void eachPath(Expression target, Scope scope, JsonNode in, net.thisptr.jackson.jq.Output each)
            throws JsonQueryException {
        target.apply(
                scope,
                in,
                RootPath.getInstance(),
                (value, path) -> {
                    if (path == null) {
                        throw new JqError("the left side of an assignment must be a path in the input, such as .a.b");
                    }
                    ArrayNode steps = JsonNodeFactory.instance.arrayNode();
                    path.toJsonNode(steps);
                    each.emit(steps);
                },
                true);
    }
}
