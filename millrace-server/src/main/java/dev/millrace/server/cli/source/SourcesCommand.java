package dev.millrace.server.cli.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.json.Json;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.server.cli.base.Output;
import dev.millrace.server.cli.base.Table;
import dev.millrace.server.cli.base.TerminalText;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "Show how the sources are doing, or operate one.")
public final class SourcesCommand extends ClientCommand {
    private static final List<String> ACTIONS = List.of("status", "pause", "resume", "drop");

    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "ACTION",
            description = "status (default), pause, resume or drop.")
    private String action = "status";

    @Parameters(index = "1", arity = "0..1", paramLabel = "SOURCE", description = "The source's name.")
    private @Nullable String name;

    /** Prints a table of statuses, and then their errors. */
    public static void print(Iterable<JsonNode> statuses, Output out) {
        var table = new Table("source", "state", "rows", "problems", "lag");
        for (JsonNode status : statuses) {
            JsonNode lag = status.get("lagSeconds");
            table.add(List.of(
                    status.get("name"),
                    status.get("state"),
                    TerminalText.number(status.get("rows").asLong()),
                    TerminalText.number(status.get("problems").asLong()),
                    lag.isNull() ? "unknown" : TerminalText.number(lag.asLong()) + " s"));
        }
        table.print(out);
        for (JsonNode status : statuses) {
            if (!status.get("error").isNull()) {
                (status.get("name").asText() + ": " + status.get("error").asText())
                        .lines()
                        .forEach(out::line);
            }
        }
    }

    @Override
    protected void run(ApiClient client) {
        require(
                ACTIONS.contains(action),
                "there is no action " + action + "; use " + String.join(", ", ACTIONS) + ", and then the name");
        require(name != null || action.equals("status"), action + " needs the source's name");
        if (name == null) {
            show(client.call(ApiCall.get("sources")), JsonNode.class, answer -> {
                if (answer.path("sources").isEmpty()) {
                    out.line("There are no sources; declare one in millrace.yaml, or run `millrace follow URL TABLE`.");
                }
                print(answer.path("sources"), out);
            });
        } else if (action.equals("drop")) {
            client.call(ApiCall.of("DELETE", "sources", name).withoutTimeout());
            show(
                    Json.of(Map.of("dropped", name)),
                    Json.class,
                    dropped -> out.line("Dropped source " + name
                            + ". Remove it from millrace.yaml, or the next start brings it back."));
        } else {
            ApiCall call =
                    action.equals("status") ? ApiCall.get("sources", name) : ApiCall.post("sources", name, action);
            show(client.call(call), JsonNode.class, status -> print(List.of(status), out));
        }
    }
}
