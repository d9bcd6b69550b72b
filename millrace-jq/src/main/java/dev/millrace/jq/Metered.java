package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.PathOutput;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.path.Path;
import org.jspecify.annotations.Nullable;

/** Wraps every expression of a program, so that no work and no value escapes the budget. */
record Metered(Expression expression) implements Expression {
    @Override
    public void apply(Scope scope, JsonNode in, @Nullable Path path, PathOutput output, boolean requirePath)
            throws JsonQueryException {
        Budget budget = Budget.current();
        int outer = budget.enter();
        expression.apply(
                scope,
                in,
                path,
                (value, valuePath) -> {
                    JsonNode sealed = JqValues.seal(value);
                    budget.pass(sealed);
                    output.emit(sealed, valuePath);
                },
                requirePath);
        budget.leave(outer);
    }
}
