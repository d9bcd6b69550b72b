package dev.millrace.server.cli;

import dev.millrace.client.Client;
import dev.millrace.client.Request;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pause}, {@code resume} and {@code throttle}. */
abstract class PaceCommands extends ViewCommand {
    @Option(
            names = "--part",
            paramLabel = "PART",
            description = "search (the live index; default), grid (folding) or build.")
    private String part = "search";

    @Override
    final void run(Client client) {
        require(part.matches("search|grid|build"), "--part takes search, grid or build");
        Request request =
                Request.post("views", view, spec.name()).with("part", part).with("rate", rate());
        showStatus(client.call(request));
    }

    @Nullable
    String rate() {
        return null;
    }

    @Command(description = "Stop a part of a view. The backlog waits in the log.")
    static final class Pause extends PaceCommands {}

    @Command(description = "Let a paused part go on.")
    static final class Resume extends PaceCommands {}

    @Command(description = "Limit how fast a part of a view works.")
    static final class Throttle extends PaceCommands {
        @Parameters(index = "1", paramLabel = "RATE|off", description = "Events a second, for the whole cluster.")
        private String rate = "";

        @Override
        String rate() {
            require(rate.matches("off|(?=.*[1-9])\\d+(\\.\\d+)?"), "the rate is a number above 0, or off");
            return rate;
        }
    }
}
