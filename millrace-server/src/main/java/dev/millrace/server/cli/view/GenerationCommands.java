package dev.millrace.server.cli.view;

import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.view.ViewControl;
import dev.millrace.view.ViewStatus;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands that start, end and delete a view's generations. */
public abstract class GenerationCommands extends ViewCommand {
    @Option(names = "--wait", description = "Wait until the build is live; exit with 1 if it is held or cancelled.")
    private boolean wait;

    @Override
    protected final void run(RemoteMillrace client) throws InterruptedException {
        ViewControl control = client.control(view);
        ViewStatus started = switch (spec.name()) {
            case "rebuild" -> control.rebuild();
            case "reindex" -> control.reindex();
            case "rollback" -> control.rollback();
            default -> control.switchOver();
        };
        showStatus(wait ? new AwaitedBuild(started).await(client, out, this::markFailed) : started);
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
        protected void run(RemoteMillrace client) {
            showStatus(client.control(view).cancel());
        }
    }

    @Command(description = "Delete every generation of a view. The log is untouched.")
    public static final class DropCommand extends ViewCommand {
        @Override
        protected void run(RemoteMillrace client) {
            client.control(view).drop();
            show(Map.of("dropped", view), () -> out.line("Dropped view " + view + "."));
        }
    }
}
