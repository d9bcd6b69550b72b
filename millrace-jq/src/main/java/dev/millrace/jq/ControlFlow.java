package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.PathOutput;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.exception.JsonQueryBreakException;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.path.Path;
import org.jspecify.annotations.Nullable;

/** Control-flow expressions, where those of jackson-jq differ from jq's or are unbounded. */
final class ControlFlow {
    private ControlFlow() {}

    static Expression constant(JsonNode value) {
        return (scope, in, path, output, requirePath) -> output.emit(value, null);
    }

    static Expression binary(Operators.BinaryOperation operator, Expression left, Expression right) {
        return (scope, in, path, output, requirePath) -> right.apply(scope, in, second -> {
            left.apply(scope, in, first -> output.emit(operator.apply(first, second), null));
        });
    }

    static Expression collect(Expression generator) {
        return (scope, in, path, output, requirePath) -> {
            var items = new BoundedList();
            generator.apply(scope, in, items::add);
            output.emit(items.array(), null);
        };
    }

    /** Keeps the functions that an expression defines from outliving it. */
    static Expression scoped(Expression expression) {
        return (scope, in, path, output, requirePath) ->
                expression.apply(Scope.newChildScope(scope), in, path, output, requirePath);
    }

    /** Catches the errors of the body alone, and not those of whatever takes its results. */
    static Expression attempt(Expression body, @Nullable Expression handler) {
        return (scope, in, path, output, requirePath) -> {
            boolean[] downstream = {false};
            try {
                body.apply(
                        scope,
                        in,
                        path,
                        (value, valuePath) -> {
                            downstream[0] = true;
                            output.emit(value, valuePath);
                            downstream[0] = false;
                        },
                        requirePath);
            } catch (JsonQueryException e) {
                if (downstream[0] || e instanceof JsonQueryBreakException) {
                    throw e;
                }
                if (!(e instanceof JqError)) {
                    Budget.current().payForLibraryError();
                }
                Budget.spend(20);
                if (handler != null) {
                    handler.apply(scope, e.getMessageAsJsonNode(), null, output, requirePath);
                }
            }
        };
    }

    /** Passes the first results on, and stops the generator right after the last of them. */
    static void limit(int count, Expression generator, Scope scope, JsonNode in, @Nullable Path path, PathOutput output)
            throws JsonQueryException {
        if (count <= 0) {
            return;
        }
        var enough = new LimitReached(count);
        PathOutput counted = (value, valuePath) -> {
            output.emit(value, valuePath);
            if (--enough.wanted == 0) {
                throw enough;
            }
        };
        try {
            generator.apply(scope, in, path, counted, false);
        } catch (LimitReached e) {
            if (e != enough) {
                throw e;
            }
            Budget.spend(10);
        }
    }

    /** Returns the first result, if any. Most generators have one at most, and end more cheaply than they are stopped. */
    static @Nullable JsonNode first(Expression generator, Scope scope, JsonNode in) throws JsonQueryException {
        List<JsonNode> results = new ArrayList<>(2);
        // A stopped generator never calls leave(), so the nesting is restored here.
        int outer = Budget.current().enter();
        try {
            limit(2, generator, scope, in, null, (value, path) -> results.add(value));
        } catch (JsonQueryException e) {
            if (results.isEmpty()) {
                throw e;
            }
        }
        Budget.current().leave(outer);
        return results.isEmpty() ? null : results.get(0);
    }

    static void range(List<JsonNode> fromToBy, PathOutput output) throws JsonQueryException {
        JsonNode end = fromToBy.get(1);
        JsonNode step = fromToBy.get(2);
        for (JsonNode bound : fromToBy) {
            Numbers.decimal(bound);
        }
        int direction = step.decimalValue().signum();
        for (JsonNode next = fromToBy.get(0);
                direction * JqOrder.compare(end, next) > 0;
                next = Operators.add(next, step)) {
            output.emit(next, null);
        }
    }

    /** Each call has its own, so that nested limits never stop one another. */
    private static final class LimitReached extends RuntimeException {
        private static final long serialVersionUID = 1;

        private int wanted;

        LimitReached(int wanted) {
            super(null, null, false, false);
            this.wanted = wanted;
        }
    }
}
