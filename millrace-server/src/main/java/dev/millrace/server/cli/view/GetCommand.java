package dev.millrace.server.cli.view;

import dev.millrace.collection.Entry;
import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.internal.wire.EntryJson;
import dev.millrace.json.Json;
import dev.millrace.server.cli.base.TerminalText;
import dev.millrace.server.http.message.AbsentException;
import dev.millrace.server.http.message.ApiRequest;
import dev.millrace.view.Versioned;
import dev.millrace.view.ViewReader;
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
    protected void run(RemoteMillrace client) {
        require(asOf == null || !collection, "--as-of is for views; a collection keeps no past");
        require(asOf == null || !asOf.isEmpty(), "--as-of takes a position or a time");
        if (collection) {
            Entry<Json> entry = client.collection(view).get(key).orElseThrow(() -> AbsentException.entry(view, key));
            show(EntryJson.of(entry, false), () -> print(entry.document()));
            return;
        }
        ViewReader<Json> reader = client.view(view).after(freshness.after(stale));
        Versioned<Json> found = asOf == null
                ? reader.getVersioned(key).orElseThrow(() -> AbsentException.document(view, key))
                : reader.asOf(ApiRequest.moment("--as-of", asOf, client.log()))
                        .getVersioned(key)
                        .orElseThrow(() -> AbsentException.pastDocument(view, key));
        show(found, () -> print(found.document()));
    }

    private void print(Json document) {
        TerminalText.indented(document).forEach(out::line);
    }
}
