package dev.millrace.server.cli.view;

import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.client.JsonObject;
import dev.millrace.server.cli.base.TerminalText;
import org.jspecify.annotations.Nullable;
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

    @Option(
            names = "--as-of",
            paramLabel = "POSITION|TIME",
            description = "Print the document as it was at this position, or at this time of recording.")
    private @Nullable String asOf;

    @Mixin
    private WaitOptions freshness = new WaitOptions();

    @Override
    protected void run(ApiClient client) {
        require(asOf == null || !collection, "--as-of is for views; a collection keeps no past");
        require(asOf == null || !asOf.isEmpty(), "--as-of takes a position or a time");
        ApiCall request = collection
                ? ApiCall.get("collections", view, "documents", key)
                : freshness.of(ApiCall.get("views", view, "documents", key), stale);
        show(
                client.call(asOf == null ? request : request.with("asOf", asOf).withoutTimeout()),
                JsonObject.class,
                answer -> TerminalText.indented(answer.get("document")).forEach(out::line));
    }
}
