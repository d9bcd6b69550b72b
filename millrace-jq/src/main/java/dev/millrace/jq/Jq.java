package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.view.Fold;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Compiles the jq programs of a view. What it returns is thread-safe, and gives the same result or the same failure on
 * every member. Each method throws {@link BrokenProgramException} for a program that could never run.
 */
public final class Jq {
    /**
     * The version of the language. Raise it whenever a program that ran before could give another result. Stored views
     * then count as changed, so that no view mixes the documents of two dialects.
     */
    public static final int DIALECT = 1;

    /** The program that keys a view by stream. */
    public static final String BY_STREAM = ".stream";

    private Jq() {}

    /** Compiles a fold, whose input is the document. */
    public static Fold<JsonNode> fold(String text) {
        return new JqFold(new JqProgram(text));
    }

    /** Compiles a program that gives an event's keys. */
    public static Function<Event, List<String>> keys(String text) {
        if (text.equals(BY_STREAM)) {
            return event -> List.of(event.stream().value());
        }
        var program = new JqProgram(text);
        return event -> {
            List<String> keys = new ArrayList<>();
            for (JsonNode key : program.over(event, Integer.MAX_VALUE)) {
                if (key.isTextual()) {
                    keys.add(key.textValue());
                } else if (key.isNumber()) {
                    keys.add(key.decimalValue().toPlainString());
                } else if (!key.isNull()) {
                    throw JqProgram.failed("it gave " + JqValues.describe(key)
                            + "; give a text or a number, and for an array of keys add [] to the program");
                }
            }
            return keys;
        };
    }

    /** Compiles a program that makes a document of a source's row. Null, or no result, leaves the row out. */
    public static Function<Json, @Nullable Json> map(String text) {
        var fold = new JqFold(JqProgram.withoutEvent(text));
        return row -> {
            List<JsonNode> results = fold.program().over(JqJson.read(row), 2);
            if (results.size() > 1) {
                throw JqProgram.failed("map gave several results; give one object, or null to leave the row out");
            }
            return results.isEmpty() || results.get(0).isNull() ? null : fold.encode(results.get(0));
        };
    }

    /** Compiles a program that gives an event's rank, for {@code newest}. */
    public static Function<Event, Json> rank(String text) {
        var program = new JqProgram(text);
        return event -> {
            List<JsonNode> ranks = program.over(event, 2);
            if (ranks.size() != 1) {
                throw JqProgram.failed("newest gave " + (ranks.isEmpty() ? "nothing" : "several results")
                        + "; it must give one number, time or text for every event");
            }
            return JqJson.write(ranks.get(0), Limits.NESTING_DEPTH);
        };
    }
}
