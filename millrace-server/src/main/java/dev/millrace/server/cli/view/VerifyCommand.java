package dev.millrace.server.cli.view;

import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.server.cli.base.Table;
import dev.millrace.server.cli.base.TerminalText;
import dev.millrace.view.Verification;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Replay the log, and compare a view's documents, grid and index with it.")
public final class VerifyCommand extends ViewCommand {
    @Option(names = "--repair", description = "Repair what differs.")
    private boolean repair;

    @Override
    protected void run(RemoteMillrace client) {
        out.progress(() -> "Replaying the log...");
        Verification result =
                repair ? client.control(view).repair() : client.control(view).verify();
        if (result.found() > 0 && !result.repaired()) {
            markFailed();
        }
        show(result, () -> print(result));
    }

    private void print(Verification answer) {
        var table = new Table("key", "copy", "kind");
        answer.differences().forEach(each -> table.row(each.key(), each.copy(), each.kind()));
        table.print(out);
        long found = answer.found();
        String cure =
                answer.repaired() ? ", all repaired" : repair ? ", not all repaired yet" : "; --repair mends them";
        out.line("Checked " + TerminalText.count(answer.checked(), "key") + ": "
                + (found == 0 ? "no differences" : TerminalText.count(found, "difference") + cure) + ".");
        long unchecked = answer.unchecked();
        if (unchecked > 0) {
            out.line(TerminalText.count(unchecked, "key")
                    + " could not be checked, since retention has deleted their events.");
        }
    }
}
