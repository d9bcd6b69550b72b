package dev.millrace.server.cli.log;

import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.wire.WireJson;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Log;
import dev.millrace.log.Page;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.Subscription;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.server.http.message.ApiRequest;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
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
    protected void run(RemoteMillrace client) {
        require(left > 0 && last >= 0, "--limit counts from 1, and --last from 0");
        Log log = client.log();
        Filter chosen = filter.toFilter();
        Position position = ApiRequest.positionOrHead("--after", Objects.requireNonNullElse(after, "head"), log);
        if (after != null || lastUpTo(log, chosen, position).stream().allMatch(this::print)) {
            try (Subscription subscription = log.subscribe(position, chosen)) {
                while (left > 0) {
                    subscription.poll(Duration.ofMinutes(1)).stream()
                            .limit(left)
                            .forEach(this::print);
                }
            }
        }
    }

    private Deque<Event> lastUpTo(Log log, Filter chosen, Position position) {
        Deque<Event> events = new ArrayDeque<>();
        for (Position from = position; from != null && events.size() < last; ) {
            Page<Position> page = log.readAll(chosen, Range.backward(from).limit((int)
                    Math.min(last - events.size(), Limits.PAGE_ITEMS)));
            page.events().forEach(events::addFirst);
            from = page.next();
        }
        return events;
    }

    /** Returns whether more are wanted. */
    private boolean print(Event event) {
        if (json) {
            out.json(WireJson.write(event));
        } else {
            out.line(String.join(
                    "  ",
                    event.time().toString(),
                    event.stream().value(),
                    event.version().toString(),
                    event.type() + (event.tags().isEmpty() ? "" : "  " + Json.of(event.tags())),
                    ReadCommand.payloadOf(event)));
        }
        out.flush();
        return --left > 0;
    }
}
