package dev.millrace.server.cli.log;

import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.client.JsonObject;
import dev.millrace.client.ResultPage;
import dev.millrace.json.Json;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.server.cli.base.PageOptions;
import dev.millrace.server.cli.base.Table;
import dev.millrace.server.cli.base.TerminalText;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Print a stream's events.")
public final class ReadCommand extends ClientCommand {
    @Parameters(paramLabel = "STREAM", description = "The stream's id.")
    private String stream = "";

    @Option(names = "--from", paramLabel = "VERSION", description = "The first version to print.")
    private @Nullable Long from;

    @Option(names = "--backward", description = "Newest first.")
    private boolean backward;

    @Mixin
    private PageOptions pages = new PageOptions();

    /** Returns an event's data as JSON, or the size of its bytes. */
    static String payloadOf(JsonObject event) {
        Json base64 = event.get("dataBase64");
        return base64.isNull()
                ? event.get("data").toString()
                : "(" + TerminalText.count(base64.as(byte[].class).length, "byte") + ")";
    }

    @Override
    protected void run(ApiClient client) {
        ApiCall read = ApiCall.get("streams", stream).with("direction", backward ? "backward" : "forward");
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
