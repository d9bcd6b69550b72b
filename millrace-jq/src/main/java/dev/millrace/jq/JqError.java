package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import net.thisptr.jackson.jq.exception.JsonQueryException;

/** An error that {@code try} can catch. It has no stack trace, since programs use errors for control flow. */
final class JqError extends JsonQueryException {
    private static final long serialVersionUID = 1;

    private final transient JsonNode value;

    JqError(String message) {
        this(TextNode.valueOf(message));
    }

    JqError(JsonNode value) {
        super(StringBuiltins.of(value));
        this.value = value;
    }

    static JqError mismatch(String expected, JsonNode found) {
        return new JqError("expected " + expected + " but found " + JqValues.describe(found));
    }

    @Override
    public JsonNode getMessageAsJsonNode() {
        return value;
    }

    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }
}
