package dev.millrace.server.cli.view;

import dev.millrace.server.http.message.ApiRequest;
import dev.millrace.view.After;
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

    After after(boolean stale) {
        After after = stale ? After.ANY : After.HEAD;
        return wait == null ? after : after.waitingUpTo(ApiRequest.duration("--wait", wait));
    }
}
