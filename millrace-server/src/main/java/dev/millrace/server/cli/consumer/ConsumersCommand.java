package dev.millrace.server.cli.consumer;

import dev.millrace.consumer.ConsumerControl;
import dev.millrace.consumer.ConsumerStatus;
import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.wire.ConsumerJson;
import dev.millrace.log.Position;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.server.cli.base.Table;
import dev.millrace.server.cli.base.TerminalText;
import dev.millrace.server.cli.view.ProblemsCommand;
import dev.millrace.view.Problems;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Show how the consumers are doing, or operate one.")
public final class ConsumersCommand extends ClientCommand {
    private static final List<String> ACTIONS =
            List.of("status", "problems", "pause", "resume", "throttle", "reset", "skip", "drop");

    /** For each action that takes a value, what that may be. */
    private static final Map<String, String> ARGUMENTS = Map.of(
            "throttle",
            "events a second, or off",
            "reset",
            "start, head or a position",
            "skip",
            "the stream that is held");

    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "ACTION",
            description = "status (default), problems, pause, resume, throttle, reset, skip or drop.")
    private String action = "status";

    @Parameters(index = "1", arity = "0..1", paramLabel = "NAME", description = "The consumer's name.")
    private @Nullable String name;

    @Parameters(
            index = "2",
            arity = "0..1",
            paramLabel = "VALUE",
            description = "For throttle, RATE or off. For reset, start, head or POSITION. For skip, STREAM.")
    private @Nullable String value;

    @Option(names = "--limit", paramLabel = "N", description = "How many problems to print. Default: 100.")
    private int limit = Limits.DEFAULT_PAGE_ITEMS;

    @Override
    protected void run(RemoteMillrace client) {
        require(
                ACTIONS.contains(action),
                "there is no action " + action + "; use " + String.join(", ", ACTIONS) + ", and then the name");
        String argument = ARGUMENTS.get(action);
        require(name != null || action.equals("status"), action + " needs the consumer's name");
        require(
                (argument == null) == (value == null),
                action
                        + (argument == null
                                ? " takes nothing after the name"
                                : " needs " + argument + " after the name"));
        if (name == null) {
            List<ConsumerStatus> all = client.consumers();
            show(Map.of("consumers", all.stream().map(ConsumerJson::of).toList()), () -> print(all));
            return;
        }
        ConsumerControl consumer = client.consumer(name);
        if (action.equals("problems")) {
            Problems page = consumer.problems(null, limit);
            show(page, () -> ProblemsCommand.print(page.problems(), limit, out));
        } else if (action.equals("drop")) {
            consumer.drop();
            show(Map.of("dropped", name), () -> out.line("Dropped consumer " + name + "."));
        } else {
            operate(consumer, Objects.requireNonNullElse(value, ""));
            ConsumerStatus status = consumer.status();
            show(ConsumerJson.of(status), () -> print(List.of(status)));
        }
    }

    private void operate(ConsumerControl consumer, String given) {
        switch (action) {
            case "pause" -> consumer.pause();
            case "resume" -> consumer.resume();
            case "throttle" -> rate(given).ifPresentOrElse(consumer::throttle, consumer::unthrottle);
            case "reset" ->
                consumer.reset(
                        given.equals("start")
                                ? Position.START
                                : given.equals("head") ? Position.END : Position.parse(given));
            case "skip" -> consumer.skip(given);
            default -> {}
        }
    }

    private void print(List<ConsumerStatus> statuses) {
        if (statuses.isEmpty()) {
            out.line("There are no consumers. Applications start them, on the log and document store of this server.");
        }
        var table = new Table("consumer", "position", "lag", "held streams", "state");
        statuses.forEach(status -> table.row(
                status.name(),
                status.position(),
                TerminalText.number(status.lag()),
                TerminalText.number(status.heldStreams()),
                state(status)));
        table.print(out);
        statuses.forEach(status -> out.errorOf(status.name(), status.error()));
    }

    private static String state(ConsumerStatus status) {
        Double rate = status.throttle();
        return (status.paused() ? "paused" : status.lag() == 0 ? "caught up" : "behind")
                + (rate == null ? "" : ", " + TerminalText.atMost(rate));
    }
}
