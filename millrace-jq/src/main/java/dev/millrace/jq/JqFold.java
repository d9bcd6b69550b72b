package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.millrace.internal.definition.MeasuredFold;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A jq program as a fold. Values are immutable, so a failed event leaves the document as it was. */
record JqFold(JqProgram program) implements MeasuredFold<JsonNode> {
    @Override
    public @Nullable JsonNode apply(@Nullable JsonNode document, Event event) {
        List<JsonNode> results = program.run(document == null ? NullNode.instance : document, event, 2);
        if (results.isEmpty()) {
            return document;
        }
        if (results.size() > 1) {
            throw JqProgram.failed(
                    "it gave several results; give one object, null to delete, or empty to change nothing");
        }
        JsonNode result = results.get(0);
        if (!result.isObject() && !result.isNull()) {
            throw JqProgram.failed("it gave " + JqValues.describe(result)
                    + "; give an object, null to delete, or empty to change nothing");
        }
        return result.isNull() ? null : result;
    }

    @Override
    public Json encode(JsonNode document) {
        Json json = JqJson.write(document, Limits.NESTING_DEPTH);
        if (!surelyFits(document)) {
            // The next batch must be able to go on from it.
            try {
                decode(json);
            } catch (UncheckedIOException e) {
                throw JqProgram.failed(
                        "a property's name has half of a surrogate pair, or is over 1 MiB; give a shorter name of whole characters");
            }
        }
        return json;
    }

    @Override
    public boolean surelyFits(JsonNode document) {
        return JqValues.bytes(document) <= Limits.DOCUMENT_BYTES && JqValues.depth(document) <= Limits.NESTING_DEPTH;
    }

    @Override
    public JsonNode decode(Json document) {
        return JqJson.read(document);
    }
}
