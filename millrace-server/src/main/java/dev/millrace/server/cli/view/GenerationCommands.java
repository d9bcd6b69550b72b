package dev.millrace.server.cli.view;

import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.json.Json;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands that start, end and delete a view's generations. */
public abstract class GenerationCommands extends ViewCommand {
    @Option(names = "--wait", description = "Wait until the build is live; exit with 1 if it is held or cancelled.")
    private boolean wait;

    @Override
    protected final void run(ApiClient client) throws InterruptedException {
        Json started = client.call(ApiCall.post("views", view, spec.name()));
        showStatus(wait ? StatusPrinter.awaitBuild(client, started, out, this::markFailed) : started);
    }

    @Command(description = "Fold the whole log into a new generation, while the live one serves.")
    public static final class RebuildCommand extends GenerationCommands {}

    @Command(description = "Make a new search index from the stored documents, while the live one serves.")
    public static final class ReindexCommand extends GenerationCommands {}

    @Command(description = "Let the previous generation catch up, and switch back to it.")
    public static final class RollbackCommand extends GenerationCommands {}

    @Command(description = "Let a build that is held go live.")
    public static final class SwitchCommand extends GenerationCommands {}

    @Command(description = "Abandon the build under way.")
    public static final class CancelCommand extends ViewCommand {
        @Override
        protected void run(ApiClient client) {
            showStatus(client.call(ApiCall.post("views", view, "cancel")));
        }
    }

    @Command(description = "Delete every generation of a view. The log is untouched.")
    public static final class DropCommand extends ViewCommand {
        @Override
        protected void run(ApiClient client) {
            client.call(ApiCall.of("DELETE", "views", view));
            show(Json.of(Map.of("dropped", view)), Json.class, dropped -> out.line("Dropped view " + view + "."));
        }
    }
}
