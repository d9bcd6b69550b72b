package dev.millrace.server.cli.log;

import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.client.JsonObject;
import dev.millrace.client.Scans;
import dev.millrace.json.Json;
import dev.millrace.server.cli.base.ClientCommand;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Print the log, or a collection, as JSON Lines that import takes.")
public final class ExportCommand extends ClientCommand {
    @Option(names = "--collection", paramLabel = "NAME", description = "Print this collection's entries.")
    private @Nullable String collection;

    @Mixin
    private LogFilterOptions filter = new LogFilterOptions();

    @Override
    protected void run(ApiClient client) {
        Consumer<JsonObject> print = record -> out.json(Json.of(record));
        if (collection == null) {
            Scans.log(client, filter.of(ApiCall.get("events")), Scans.head(client), print);
        } else {
            require(!filter.isGiven(), "--stream, --streams, --types and --tag are for the log, not for a collection");
            Scans.entries(client, collection, print);
        }
    }
}
