package dev.millrace.server.cli;

import dev.millrace.client.Client;
import dev.millrace.client.JsonObject;
import dev.millrace.client.Request;
import dev.millrace.client.Scans;
import dev.millrace.json.Json;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Print the newest events, and then each new one as it comes.")
final class TailCommand extends ClientCommand {
    @Mixin
    private LogFilter filter = new LogFilter();

    @Option(names = "--last", paramLabel = "N", description = "How many earlier events to begin with. Default: 10.")
    private long last = 10;

    @Option(names = "--after", paramLabel = "POSITION", description = "Begin after this position instead.")
    private @Nullable String after;

    @Option(names = "--limit", paramLabel = "N", description = "Exit after so many events.")
    private long left = Long.MAX_VALUE;

    @Override
    void run(Client client) {
        require(left > 0 && last >= 0, "--limit counts from 1, and --last from 0");
        String position = after == null || after.equals("head") ? Scans.head(client) : after;
        Deque<JsonObject> earlier = new ArrayDeque<>();
        if (after == null) {
            Scans.events(
                    client,
                    filter.of(Request.get("events")).with("direction", "backward"),
                    position,
                    last,
                    earlier::offerFirst);
        }
        if (earlier.stream().allMatch(this::print)) {
            client.follow(filter.of(Request.get("events", "live")), position, this::print);
        }
    }

    /** Returns whether more are wanted. */
    private boolean print(JsonObject event) {
        if (json) {
            out.json(Json.of(event));
        } else {
            out.line(String.join(
                    "  ",
                    event.text("time"),
                    event.text("stream"),
                    event.text("version"),
                    event.text("type"),
                    ReadCommand.payloadOf(event)));
        }
        out.flush();
        return --left > 0;
    }
}
