package dev.millrace.server.cli.view;

import dev.millrace.client.ApiCall;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Makes a read of a view wait for the newest events. */
final class WaitOptions {
    @Option(
            names = "--wait",
            order = 61,
            paramLabel = "DURATION",
            description = "How long to wait for the newest events, such as 30s. Default: 5s.")
    private @Nullable String wait;

    /** Returns {@code after} and {@code wait}, as far as they apply. */
    Map<String, String> parameters(boolean stale) {
        Map<String, String> parameters = new LinkedHashMap<>();
        if (!stale) {
            parameters.put("after", "head");
        }
        if (wait != null) {
            parameters.put("wait", wait);
        }
        return parameters;
    }

    ApiCall of(ApiCall read, boolean stale) {
        // The server ends a wait that the user chose.
        ApiCall request = wait == null ? read : read.withoutTimeout();
        for (Map.Entry<String, String> parameter : parameters(stale).entrySet()) {
            request = request.with(parameter.getKey(), parameter.getValue());
        }
        return request;
    }
}
