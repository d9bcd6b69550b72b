package dev.millrace.server.cli;

import dev.millrace.server.client.Client;
import dev.millrace.server.client.Request;
import dev.millrace.server.client.Value;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Replay the log, and compare a view's documents, grid and index with it.")
final class VerifyCommand extends ViewCommand {
    @Option(names = "--repair", description = "Mend what differs.")
    private boolean repair;

    @Override
    void run(Client client) {
        out.progress(() -> "Replaying the log...");
        Value answer = client.call(
                Request.post("views", view, "verify").with("repair", repair).unhurried());
        if (answer.get("found").asLong() > 0 && !answer.get("repaired").isTrue()) {
            markFailed();
        }
        show(answer, this::print);
    }

    private void print(Value answer) {
        Table.of(answer.get("differences").elements(), "key", "copy", "kind").print(out);
        long found = answer.get("found").asLong();
        String cure = answer.get("repaired").isTrue()
                ? ", all repaired"
                : repair ? ", not all repaired yet" : "; --repair mends them";
        out.line("Checked " + Text.count(answer.get("checked").asLong(), "key") + ": "
                + (found == 0 ? "no differences" : Text.count(found, "difference") + cure) + ".");
    }
}
