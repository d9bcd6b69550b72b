package dev.millrace.server.cli;

import dev.millrace.json.Json;
import dev.millrace.server.client.Client;
import dev.millrace.server.client.Request;
import dev.millrace.server.client.Value;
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
final class ApplyCommand extends ClientCommand {
    @Parameters(paramLabel = "FILE", description = "YAML with views, such as millrace.yaml.")
    private Path file = Path.of("");

    @Option(names = "--wait", description = "Wait until the builds are live; exit with 1 if one is held or cancelled.")
    private boolean wait;

    @Override
    void run(Client client) throws InterruptedException {
        List<Value> started = new ArrayList<>();
        ViewDefinitions.load(resolve(file), shell.environment())
                .forEach((name, definition) -> started.add(apply(client, name, definition)));
        List<Value> statuses = new ArrayList<>();
        for (Value status : started) {
            statuses.add(wait ? Statuses.awaitBuild(client, status, out, this::markFailed) : status);
        }
        if (json) {
            out.json(Json.of(Map.of("views", statuses.stream().map(Value::json).toList())));
        } else {
            Statuses.print(statuses, out);
        }
    }

    private Value apply(Client client, String name, Json definition) {
        Value status = client.call(Request.of("PUT", "views", name).withBody(definition));
        long version = new Value(definition).get("version").asLong(1);
        if (Stream.of(status, status.get("building"))
                .noneMatch(known -> known.get("version").asLong(0) == version)) {
            out.note("Version " + version + " of " + name
                    + " changed nothing: it is older, or was rolled back or cancelled. Raise it above all so far.");
        }
        return status;
    }
}
