package dev.millrace.server.cli.view;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.json.Json;
import dev.millrace.server.cli.base.Table;
import dev.millrace.server.cli.base.TerminalText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Replay the log, and compare a view's documents, grid and index with it.")
public final class VerifyCommand extends ViewCommand {
    @Option(names = "--repair", description = "Repair what differs.")
    private boolean repair;

    @Override
    protected void run(ApiClient client) {
        out.progress(() -> "Replaying the log...");
        Json answer = client.call(
                ApiCall.post("views", view, "verify").with("repair", repair).withoutTimeout());
        JsonNode result = answer.as(JsonNode.class);
        if (result.get("found").asLong() > 0 && !result.get("repaired").asBoolean()) {
            markFailed();
        }
        show(answer, JsonNode.class, this::print);
    }

    private void print(JsonNode answer) {
        Table.of(answer.get("differences"), "key", "copy", "kind").print(out);
        long found = answer.get("found").asLong();
        String cure = answer.get("repaired").asBoolean()
                ? ", all repaired"
                : repair ? ", not all repaired yet" : "; --repair mends them";
        out.line("Checked " + TerminalText.count(answer.get("checked").asLong(), "key") + ": "
                + (found == 0 ? "no differences" : TerminalText.count(found, "difference") + cure) + ".");
        long unchecked = answer.path("unchecked").asLong();
        if (unchecked > 0) {
            out.line(TerminalText.count(unchecked, "key")
                    + " could not be checked, since retention has deleted their events.");
        }
    }
}
