package dev.millrace.server.cli.erasure;

import dev.millrace.erasure.Erasure;
import dev.millrace.erasure.Erasures;
import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.internal.limit.Limits;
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
    protected void run(RemoteMillrace client) {
        Erasures erasures = client.erasures();
        if (purge) {
            erasures.purge();
        }
        List<Erasure> receipts = new ArrayList<>();
        for (List<Erasure> page = erasures.list(null, Limits.APPEND_EVENTS);
                !page.isEmpty();
                page = erasures.list(page.get(page.size() - 1).id(), Limits.APPEND_EVENTS)) {
            receipts.addAll(page);
        }
        show(Map.of("erasures", receipts), () -> {
            if (receipts.isEmpty()) {
                out.line("Nothing has been erased.");
            }
            print(receipts, out);
        });
    }

    /** Prints the newest erasures that are not done, if there are any. */
    public static void printPending(RemoteMillrace client, Output out) {
        List<Erasure> pending = client.erasures().list(null, 10).stream()
                .filter(receipt -> receipt.state() != Erasure.State.DONE)
                .toList();
        if (!pending.isEmpty()) {
            out.line("");
            print(pending, out);
        }
    }

    private static void print(List<Erasure> receipts, Output out) {
        var table = new Table("erasure", "requested", "events", "streams", "state");
        receipts.forEach(receipt -> table.row(
                receipt.id(),
                receipt.requestedAt(),
                TerminalText.number(receipt.events()),
                TerminalText.number(receipt.streams().size()),
                receipt.state()));
        table.print(out);
        receipts.stream()
                .flatMap(receipt -> receipt.waitingFor().stream())
                .distinct()
                .forEach(reason -> out.line("Waiting for " + reason));
    }
}
