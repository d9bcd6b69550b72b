package dev.millrace.server.cli;

import dev.millrace.client.Client;
import dev.millrace.client.Request;
import dev.millrace.json.Json;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands that start, end and delete a view's generations. */
abstract class GenerationCommands extends ViewCommand {
    @Option(names = "--wait", description = "Wait until the build is live; exit with 1 if it is held or cancelled.")
    private boolean wait;

    @Override
    final void run(Client client) throws InterruptedException {
        Json started = client.call(Request.post("views", view, spec.name()));
        showStatus(wait ? Statuses.awaitBuild(client, started, out, this::markFailed) : started);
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
            showStatus(client.call(Request.post("views", view, "cancel")));
        }
    }

    @Command(description = "Delete every generation of a view. The log is untouched.")
    static final class Drop extends ViewCommand {
        @Override
        void run(Client client) {
            client.call(Request.of("DELETE", "views", view));
            show(Json.of(Map.of("dropped", view)), Json.class, dropped -> out.line("Dropped view " + view + "."));
        }
    }
}
