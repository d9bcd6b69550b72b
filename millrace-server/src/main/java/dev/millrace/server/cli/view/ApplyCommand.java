package dev.millrace.server.cli.view;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.json.Json;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.server.config.ViewDefinitions;
import dev.millrace.view.ViewStatus;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Apply the views of a file, as a start does. A higher version starts a build.")
public final class ApplyCommand extends ClientCommand {
    @Parameters(paramLabel = "FILE", description = "YAML with views, such as millrace.yaml.")
    private Path file = Path.of("");

    @Option(names = "--wait", description = "Wait until the builds are live; exit with 1 if one is held or cancelled.")
    private boolean wait;

    @Override
    protected void run(RemoteMillrace client) throws InterruptedException {
        List<ViewStatus> started = new ArrayList<>();
        ViewDefinitions.load(resolve(file), shell.environment())
                .forEach((name, definition) -> started.add(apply(client, name, definition)));
        if (started.isEmpty()) {
            out.note(file + " has no views, so nothing was applied.");
        }
        List<ViewStatus> statuses = new ArrayList<>();
        for (ViewStatus status : started) {
            statuses.add(wait ? new AwaitedBuild(status).await(client, out, this::markFailed) : status);
        }
        show(StatusPrinter.asJson(statuses), () -> StatusPrinter.print(statuses, out));
    }

    private ViewStatus apply(RemoteMillrace client, String name, Json definition) {
        ViewStatus status = client.apply(name, definition);
        ViewStatus.Build building = status.building();
        long version = definition.as(JsonNode.class).path("version").asLong(1);
        if (status.version() != version && (building == null || building.version() != version)) {
            out.note("Version " + version + " of " + name
                    + " changed nothing: it is older, or was rolled back or cancelled. Raise it above all so far.");
        }
        return status;
    }
}
