package dev.millrace.server.cli.consumer;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.server.cli.base.Table;
import dev.millrace.server.cli.base.TerminalText;
import dev.millrace.server.cli.view.ProblemsCommand;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Show how the consumers are doing, or operate one.")
public final class ConsumersCommand extends ClientCommand {
    private static final List<String> ACTIONS =
            List.of("status", "problems", "pause", "resume", "throttle", "reset", "skip", "drop");

    /** For each action that takes a value, its parameter and what it may be. */
    private static final Map<String, Argument> ARGUMENTS = Map.of(
            "throttle", new Argument("rate", "events a second, or off"),
            "reset", new Argument("to", "start, head or a position"),
            "skip", new Argument("stream", "the stream that is held"));

    private record Argument(String parameter, String meaning) {}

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
    protected void run(ApiClient client) {
        require(
                ACTIONS.contains(action),
                "there is no action " + action + "; use " + String.join(", ", ACTIONS) + ", and then the name");
        Argument argument = ARGUMENTS.get(action);
        require(name != null || action.equals("status"), action + " needs the consumer's name");
        require(
                (argument == null) == (value == null),
                action
                        + (argument == null
                                ? " takes nothing after the name"
                                : " needs " + argument.meaning + " after the name"));
        if (name == null) {
            show(client.call(ApiCall.get("consumers")), JsonNode.class, answer -> print(answer.path("consumers")));
            return;
        }
        switch (action) {
            case "status" -> showOne(client.call(ApiCall.get("consumers", name)));
            case "problems" ->
                show(
                        client.call(ApiCall.get("consumers", name, "problems").with("limit", limit)),
                        JsonNode.class,
                        answer -> ProblemsCommand.print(answer, limit, out));
            case "drop" -> {
                client.call(ApiCall.of("DELETE", "consumers", name));
                show(
                        Json.of(Map.of("dropped", name)),
                        Json.class,
                        dropped -> out.line("Dropped consumer " + name + "."));
            }
            default -> {
                ApiCall call = ApiCall.post("consumers", name, action);
                showOne(client.call(argument == null ? call : call.with(argument.parameter, value)));
            }
        }
    }

    private void showOne(Json status) {
        show(status, JsonNode.class, one -> print(List.of(one)));
    }

    private void print(Iterable<JsonNode> statuses) {
        if (!statuses.iterator().hasNext()) {
            out.line("There are no consumers. Applications start them, on the log and document store of this server.");
        }
        var table = new Table("consumer", "position", "lag", "held streams", "state");
        for (JsonNode status : statuses) {
            table.add(List.of(
                    status.get("name"),
                    status.get("position"),
                    TerminalText.number(status.get("lag").asLong()),
                    TerminalText.number(status.get("heldStreams").asLong()),
                    state(status)));
        }
        table.print(out);
        for (JsonNode status : statuses) {
            if (!status.get("error").isNull()) {
                out.line(
                        status.get("name").asText() + ": " + status.get("error").asText());
            }
        }
    }

    private static String state(JsonNode status) {
        JsonNode rate = status.get("throttle");
        return (status.get("paused").asBoolean() ? "paused" : status.get("lag").asLong() == 0 ? "caught up" : "behind")
                + (rate.isNull()
                        ? ""
                        : ", at most "
                                + rate.decimalValue().stripTrailingZeros().toPlainString() + "/s");
    }
}
