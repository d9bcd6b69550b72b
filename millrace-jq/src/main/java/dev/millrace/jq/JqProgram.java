package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.log.Event;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.exception.JsonQueryException;

/** A compiled program, which sees the event as {@code $event}. */
final class JqProgram {
    /** How the library quotes values, which must not reach a list of problems or a log. */
    private static final Pattern QUOTED = Pattern.compile(
            "(?s)(?<=string|number|object|array|boolean) \\(.{0,14}\\)|(?<=Invalid path expression).*|(?<=base64 data).*");

    private final Expression expression;

    JqProgram(String text) {
        this(text, List.of("$event"));
    }

    private JqProgram(String text, List<String> variables) {
        expression = TreeRewriter.compile(text, variables);
    }

    static JqProgram withoutEvent(String text) {
        return new JqProgram(text, List.of());
    }

    static MillraceException failed(String why) {
        return Code.INVALID_INPUT.failure(why);
    }

    /** Runs with the event as the input too. */
    List<JsonNode> over(Event event, int mostResults) {
        return seeing(event, tree -> evaluate(tree, tree, mostResults));
    }

    /** Runs a program that sees no event. */
    List<JsonNode> over(JsonNode input, int mostResults) {
        return evaluate(input, NullNode.instance, mostResults);
    }

    List<JsonNode> run(JsonNode input, Event event, int mostResults) {
        return seeing(event, tree -> evaluate(input, tree, mostResults));
    }

    private static List<JsonNode> seeing(Event event, Function<JsonNode, List<JsonNode>> run) {
        JsonNode tree = JqJson.read(event);
        if (!event.tags().isEmpty()) {
            return run.apply(tree);
        }
        var untagged = new UntaggedEvent((JqValues.DraftableObject) tree);
        try {
            return run.apply(untagged);
        } finally {
            untagged.end();
        }
    }

    private List<JsonNode> evaluate(JsonNode input, JsonNode event, int mostResults) {
        return Budget.run(JqValues.weight(input) + JqValues.weight(event), () -> {
            Scope scope = Scope.newEmptyScope();
            scope.setValue("event", event);
            var results = new BoundedList();
            try {
                ControlFlow.limit(mostResults, expression, scope, input, null, (value, path) -> results.add(value));
                return results.list();
            } catch (JqError e) {
                throw failed(e.getOriginalMessage());
            } catch (JsonQueryException e) {
                throw failed(QUOTED.matcher(e.getOriginalMessage()).replaceAll(""));
            }
        });
    }
}
