package dev.millrace.server.cli.erasure;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.server.cli.base.Output;
import dev.millrace.server.cli.base.Table;
import dev.millrace.server.cli.base.TerminalText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "List the erasures, newest first, and what they wait for.")
public final class ErasuresCommand extends ClientCommand {

    @Option(names = "--purge", description = "Start a purge now, for all that are not done.")
    private boolean purge;

    @Override
    protected void run(ApiClient client) {
        if (purge) {
            client.persist(ApiCall.post("erasures", "purge"));
        }
        List<JsonNode> receipts = new ArrayList<>();
        String cursor = null;
        do {
            JsonNode page = client.persist(ApiCall.get("erasures")
                            .with("limit", Limits.APPEND_EVENTS)
                            .with("cursor", cursor))
                    .as(JsonNode.class);
            page.path("erasures").forEach(receipts::add);
            cursor = page.path("cursor").textValue();
        } while (cursor != null);
        show(Json.of(Map.of("erasures", receipts)), Json.class, any -> {
            if (receipts.isEmpty()) {
                out.line("Nothing has been erased.");
            }
            print(receipts, out);
        });
    }

    /** Prints the newest erasures that are not done, if there are any. */
    public static void printPending(ApiClient client, Output out) {
        List<JsonNode> pending = client.find(ApiCall.get("erasures").with("limit", 10)).stream()
                .flatMap(answer -> answer.as(JsonNode.class).path("erasures").valueStream())
                .filter(receipt -> !receipt.path("state").asText().equals("done"))
                .toList();
        if (!pending.isEmpty()) {
            out.line("");
            print(pending, out);
        }
    }

    private static void print(List<JsonNode> receipts, Output out) {
        var table = new Table("erasure", "requested", "events", "streams", "state");
        receipts.forEach(receipt -> table.add(List.of(
                receipt.get("id"),
                receipt.get("requestedAt"),
                TerminalText.number(receipt.get("events").asLong()),
                TerminalText.number(receipt.get("streams").size()),
                receipt.get("state"))));
        table.print(out);
        receipts.stream()
                .flatMap(receipt -> receipt.get("waitingFor").valueStream())
                .map(JsonNode::asText)
                .distinct()
                .forEach(reason -> out.line("Waiting for " + reason));
    }
}
