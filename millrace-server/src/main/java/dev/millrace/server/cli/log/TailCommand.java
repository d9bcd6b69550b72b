package dev.millrace.server.cli.log;

import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.client.JsonObject;
import dev.millrace.client.Scans;
import dev.millrace.json.Json;
import dev.millrace.server.cli.base.ClientCommand;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Print the newest events, and then each new one as it comes.")
public final class TailCommand extends ClientCommand {
    @Mixin
    private LogFilterOptions filter = new LogFilterOptions();

    @Option(names = "--last", paramLabel = "N", description = "How many earlier events to begin with. Default: 10.")
    private long last = 10;

    @Option(names = "--after", paramLabel = "POSITION", description = "Begin after this position instead.")
    private @Nullable String after;

    @Option(names = "--limit", paramLabel = "N", description = "Exit after so many events.")
    private long left = Long.MAX_VALUE;

    @Override
    protected void run(ApiClient client) {
        require(left > 0 && last >= 0, "--limit counts from 1, and --last from 0");
        String position = after == null || after.equals("head") ? Scans.head(client) : after;
        Deque<JsonObject> earlier = new ArrayDeque<>();
        if (after == null) {
            Scans.events(
                    client,
                    filter.of(ApiCall.get("events")).with("direction", "backward"),
                    position,
                    last,
                    earlier::offerFirst);
        }
        if (earlier.stream().allMatch(this::print)) {
            client.follow(filter.of(ApiCall.get("events", "live")), position, this::print);
        }
    }

    /** Returns whether more are wanted. */
    private boolean print(JsonObject event) {
        if (json) {
            out.json(Json.of(event));
        } else {
            out.line(String.join(
                    "  ",
                    event.text(event.has("time") ? "time" : "recordedAt"),
                    event.text("stream"),
                    event.text("version"),
                    event.text("type") + (event.has("tags") ? "  " + event.get("tags") : ""),
                    ReadCommand.payloadOf(event)));
        }
        out.flush();
        return --left > 0;
    }
}
