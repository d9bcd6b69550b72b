package dev.millrace.server.cli;

import dev.millrace.client.Client;
import dev.millrace.client.JsonObject;
import dev.millrace.client.Request;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Print one document.")
final class GetCommand extends ViewCommand {
    @Parameters(index = "1", paramLabel = "KEY", description = "The document's key.")
    private String key = "";

    @Option(names = "--collection", description = "VIEW names a collection.")
    private boolean collection;

    @Mixin
    private Freshness freshness = new Freshness();

    @Override
    void run(Client client) {
        Request request = collection
                ? Request.get("collections", view, "documents", key)
                : freshness.of(Request.get("views", view, "documents", key), stale);
        show(
                client.call(request),
                JsonObject.class,
                answer -> Text.indented(answer.get("document")).forEach(out::line));
    }
}
