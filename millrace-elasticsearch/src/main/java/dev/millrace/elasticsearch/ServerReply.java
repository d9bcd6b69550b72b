package dev.millrace.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.internal.limit.Spelling;
import java.io.IOException;
import java.util.regex.Pattern;

/** A server's answer, or a proxy's, which need not be JSON. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record ServerReply(int status, byte[] body) {
    private static final int REASON_CHARS = 400;
    /** What follows this in a reason is a part of the user's document. */
    private static final Pattern PREVIEW = Pattern.compile("\\.? Preview of field's value.*", Pattern.DOTALL);

    boolean isSuccess() {
        return status / 100 == 2;
    }

    /** A proxy may answer 404 too, but not with an error that names the index. */
    boolean saysIndexIsMissing() {
        return status == 404 && json().path("error").has("index");
    }

    /** Returns the body, or a node with nothing in it if that is not JSON. */
    JsonNode json() {
        try {
            return JsonCodec.readTree(body);
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
    }

    /** Returns the status and the server's reason, in one line. */
    String describe() {
        JsonNode error = json().path("error");
        String reason =
                reason(error.has("root_cause") ? error.path("root_cause").path(0) : error);
        return "status " + status + (reason.isEmpty() ? "" : ": " + reason);
    }

    /** Returns an error's reason in one short line. */
    static String reason(JsonNode error) {
        String reason = PREVIEW.matcher(
                        error.path("reason").asText(error.path("type").asText()))
                .replaceFirst("")
                .replaceAll("\\s+", " ");
        return Spelling.shorten(reason, REASON_CHARS);
    }
}
