package dev.millrace.server.cli;

import dev.millrace.server.client.Client;
import dev.millrace.server.client.Request;
import dev.millrace.server.client.Value;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Print a stream's events.")
final class ReadCommand extends ClientCommand {
    @Parameters(paramLabel = "STREAM", description = "The stream's id.")
    private String stream = "";

    @Option(names = "--from", paramLabel = "VERSION", description = "The first version to print.")
    private @Nullable Long from;

    @Option(names = "--backward", description = "Newest first.")
    private boolean backward;

    @Mixin
    private Pages pages = new Pages();

    /** Returns an event's data as JSON, or the size of its bytes. */
    static String payloadOf(Value event) {
        Value base64 = event.get("dataBase64");
        return base64.isNull()
                ? event.get("data").toString()
                : "(" + Text.count(Base64.getDecoder().decode(base64.text()).length, "byte") + ")";
    }

    @Override
    void run(Client client) {
        Request read = Request.get("streams", stream).with("direction", backward ? "backward" : "forward");
        show(
                pages.read(client, "events", page -> read.with("from", page.isNull() ? from : page.get("next"))),
                this::print);
    }

    private void print(Value page) {
        var table = new Table("version", "time", "type", "data");
        for (Value event : page.get("events").elements()) {
            table.add(List.of(event.get("version"), event.get("time"), event.get("type"), payloadOf(event)));
        }
        table.print(out);
        if (Pages.hasMore(page)) {
            out.note("There is more: use --from " + page.get("next") + " or --limit all.");
        }
    }
}
