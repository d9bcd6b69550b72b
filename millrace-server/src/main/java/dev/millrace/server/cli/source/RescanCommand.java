package dev.millrace.server.cli.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.server.cli.base.ClientCommand;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "Compare all of a source's rows with the log, and take in those that differ.")
@SuppressWarnings("NullAway.Init")
public final class RescanCommand extends ClientCommand {
    @Parameters(paramLabel = "SOURCE", description = "The source's name.")
    private String name;

    @Override
    protected void run(ApiClient client) {
        show(
                client.call(ApiCall.post("sources", name, "rescan")),
                JsonNode.class,
                status -> SourcesCommand.print(List.of(status), out));
    }
}
