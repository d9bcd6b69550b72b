package dev.millrace.server.cli.view;

import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import org.jspecify.annotations.Nullable;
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
    protected final void run(ApiClient client) {
        require(part.matches("search|grid|build"), "--part takes search, grid or build");
        ApiCall request =
                ApiCall.post("views", view, spec.name()).with("part", part).with("rate", rate());
        showStatus(client.call(request));
    }

    @Nullable
    String rate() {
        return null;
    }

    @Command(description = "Stop a part of a view. The backlog waits in the log.")
    public static final class PauseCommand extends PauseCommands {}

    @Command(description = "Let a paused part go on.")
    public static final class ResumeCommand extends PauseCommands {}

    @Command(description = "Limit how fast a part of a view works.")
    public static final class ThrottleCommand extends PauseCommands {
        @Parameters(index = "1", paramLabel = "RATE|off", description = "Events a second, for the whole cluster.")
        private String rate = "";

        @Override
        String rate() {
            require(rate.matches("off|(?=.*[1-9])\\d+(\\.\\d+)?"), "the rate is a number above 0, or off");
            return rate;
        }
    }
}
