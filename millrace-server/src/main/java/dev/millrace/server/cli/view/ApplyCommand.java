package dev.millrace.server.cli.view;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.json.Json;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.server.config.ViewDefinitions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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
    protected void run(ApiClient client) throws InterruptedException {
        List<Json> started = new ArrayList<>();
        ViewDefinitions.load(resolve(file), shell.environment())
                .forEach((name, definition) -> started.add(apply(client, name, definition)));
        List<Json> statuses = new ArrayList<>();
        for (Json status : started) {
            statuses.add(wait ? StatusPrinter.awaitBuild(client, status, out, this::markFailed) : status);
        }
        if (json) {
            out.json(Json.of(Map.of("views", statuses)));
        } else {
            StatusPrinter.print(Json.of(statuses).as(JsonNode.class), out);
        }
    }

    private Json apply(ApiClient client, String name, Json definition) {
        Json answer = client.call(ApiCall.of("PUT", "views", name).withBody(definition));
        JsonNode status = answer.as(JsonNode.class);
        long version = definition.as(JsonNode.class).path("version").asLong(1);
        if (Stream.of(status, status.get("building"))
                .noneMatch(known -> known.path("version").asLong(0) == version)) {
            out.note("Version " + version + " of " + name
                    + " changed nothing: it is older, or was rolled back or cancelled. Raise it above all so far.");
        }
        return answer;
    }
}
