package dev.millrace.server.cli.view;

import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.view.Part;
import dev.millrace.view.ViewControl;
import dev.millrace.view.ViewStatus;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pause}, {@code resume} and {@code throttle}. */
public abstract class PauseCommands extends ViewCommand {
    @Option(
            names = "--part",
            paramLabel = "PART",
            description = "search (the live index; default), grid (folding) or build.")
    private String part = "search";

    @Override
    protected final void run(RemoteMillrace client) {
        require(part.matches("search|grid|build"), "--part takes search, grid or build");
        showStatus(apply(client.control(view), Part.valueOf(part.toUpperCase(Locale.ROOT))));
    }

    abstract ViewStatus apply(ViewControl control, Part chosen);

    @Command(description = "Stop a part of a view. The backlog waits in the log.")
    public static final class PauseCommand extends PauseCommands {
        @Override
        ViewStatus apply(ViewControl control, Part chosen) {
            return control.pause(chosen);
        }
    }

    @Command(description = "Let a paused part go on.")
    public static final class ResumeCommand extends PauseCommands {
        @Override
        ViewStatus apply(ViewControl control, Part chosen) {
            return control.resume(chosen);
        }
    }

    @Command(description = "Limit how fast a part of a view works.")
    public static final class ThrottleCommand extends PauseCommands {
        @Parameters(index = "1", paramLabel = "RATE|off", description = "Events a second, for the whole cluster.")
        private String rate = "";

        @Override
        ViewStatus apply(ViewControl control, Part chosen) {
            return rate(rate).map(limit -> control.throttle(chosen, limit)).orElseGet(() -> control.unthrottle(chosen));
        }
    }
}
