package dev.millrace.server.cli.source;

import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.internal.wire.SourceJson;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.source.SourceStatus;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "Compare all of a source's rows with the log, and take in those that differ.")
@SuppressWarnings("NullAway.Init")
public final class RescanCommand extends ClientCommand {
    @Parameters(paramLabel = "SOURCE", description = "The source's name.")
    private String name;

    @Override
    protected void run(RemoteMillrace client) {
        SourceStatus status = client.sourceControl(name).rescan();
        show(SourceJson.of(status), () -> SourcesCommand.print(List.of(status), out));
    }
}
