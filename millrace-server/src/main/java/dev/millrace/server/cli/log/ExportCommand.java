package dev.millrace.server.cli.log;

import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.internal.http.Scans;
import dev.millrace.internal.wire.WireJson;
import dev.millrace.json.Json;
import dev.millrace.server.cli.base.ClientCommand;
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
    protected void run(RemoteMillrace client) {

        if (collection == null) {
            client.log().events(filter.toFilter()).forEach(event -> out.json(WireJson.write(event)));
        } else {
            require(!filter.isGiven(), "--stream, --streams, --types and --tag are for the log, not for a collection");
            Scans.entries(client.http(), collection, entry -> out.json(Json.of(entry)));
        }
    }
}
