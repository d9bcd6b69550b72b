package dev.millrace.server.cli;

import dev.millrace.client.Client;
import dev.millrace.client.JsonObject;
import dev.millrace.client.Request;
import dev.millrace.client.ResultPage;
import dev.millrace.json.Json;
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
    static String payloadOf(JsonObject event) {
        Json base64 = event.get("dataBase64");
        return base64.isNull()
                ? event.get("data").toString()
                : "(" + Text.count(base64.as(byte[].class).length, "byte") + ")";
    }

    @Override
    void run(Client client) {
        Request read = Request.get("streams", stream).with("direction", backward ? "backward" : "forward");
        show(pages.read(client, read, "events", from), ResultPage.class, this::print);
    }

    private void print(ResultPage page) {
        var table = new Table("version", "time", "type", "data");
        for (JsonObject event : page.items()) {
            table.add(List.of(event.get("version"), event.get("time"), event.get("type"), payloadOf(event)));
        }
        table.print(out);
        if (page.hasMore()) {
            out.note("There is more: use --from " + page.next() + " or --limit all.");
        }
    }
}
