package dev.millrace.server.cli.view;

import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.client.JsonObject;
import dev.millrace.server.cli.base.TerminalText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Print one document.")
public final class GetCommand extends ViewCommand {
    @Parameters(index = "1", paramLabel = "KEY", description = "The document's key.")
    private String key = "";

    @Option(names = "--collection", description = "VIEW names a collection.")
    private boolean collection;

    @Mixin
    private WaitOptions freshness = new WaitOptions();

    @Override
    protected void run(ApiClient client) {
        ApiCall request = collection
                ? ApiCall.get("collections", view, "documents", key)
                : freshness.of(ApiCall.get("views", view, "documents", key), stale);
        show(
                client.call(request),
                JsonObject.class,
                answer -> TerminalText.indented(answer.get("document")).forEach(out::line));
    }
}
