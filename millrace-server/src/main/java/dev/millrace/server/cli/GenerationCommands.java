package dev.millrace.server.cli;

import dev.millrace.json.Json;
import dev.millrace.server.client.Client;
import dev.millrace.server.client.Request;
import dev.millrace.server.client.Value;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands that start, end and delete a view's generations. */
abstract class GenerationCommands extends ViewCommand {
    @Option(names = "--wait", description = "Wait until the build is live; exit with 1 if it is held or cancelled.")
    private boolean wait;

    @Override
    final void run(Client client) throws InterruptedException {
        Value started = client.call(Request.post("views", view, spec.name()));
        Value status = wait ? Statuses.awaitBuild(client, started, out, this::markFailed) : started;
        show(status, shown -> Statuses.print(List.of(shown), out));
    }

    @Command(description = "Fold the whole log into a new generation, while the live one serves.")
    static final class Rebuild extends GenerationCommands {}

    @Command(description = "Make a new search index from the stored documents, while the live one serves.")
    static final class Reindex extends GenerationCommands {}

    @Command(description = "Let the previous generation catch up, and switch back to it.")
    static final class Rollback extends GenerationCommands {}

    @Command(description = "Let a build that is held go live.")
    static final class Switch extends GenerationCommands {}

    @Command(description = "Abandon the build under way.")
    static final class Cancel extends ViewCommand {
        @Override
        void run(Client client) {
            show(client.call(Request.post("views", view, "cancel")), status -> Statuses.print(List.of(status), out));
        }
    }

    @Command(description = "Delete every generation of a view. The log is untouched.")
    static final class Drop extends ViewCommand {
        @Override
        void run(Client client) {
            client.call(Request.of("DELETE", "views", view));
            show(new Value(Json.of(Map.of("dropped", view))), dropped -> out.line("Dropped view " + view + "."));
        }
    }
}
