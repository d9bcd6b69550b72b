package dev.millrace.server.cli;

import dev.millrace.server.client.Request;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how up to date a read must be. */
final class Freshness {
    @Option(names = "--stale", order = 60, description = "Answer at once, without waiting for the newest events.")
    private boolean stale;

    @Option(
            names = "--wait",
            order = 61,
            paramLabel = "DURATION",
            description = "How long to wait for them, such as 30s. Default: 5s.")
    private @Nullable String wait;

    /** Returns {@code after} and {@code wait}, as far as they apply. */
    Map<String, String> parameters() {
        Map<String, String> parameters = new LinkedHashMap<>();
        if (!stale) {
            parameters.put("after", "head");
        }
        if (wait != null) {
            parameters.put("wait", wait);
        }
        return parameters;
    }

    Request of(Request read) {
        Request request = timed(read);
        for (Map.Entry<String, String> parameter : parameters().entrySet()) {
            request = request.with(parameter.getKey(), parameter.getValue());
        }
        return request;
    }

    /** Leaves it to the server to end a wait that the user chose. */
    Request timed(Request request) {
        return wait == null ? request : request.unhurried();
    }
}
