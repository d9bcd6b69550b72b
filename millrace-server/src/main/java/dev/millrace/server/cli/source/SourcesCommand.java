package dev.millrace.server.cli.source;

import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.internal.wire.SourceJson;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.server.cli.base.Output;
import dev.millrace.server.cli.base.Table;
import dev.millrace.server.cli.base.TerminalText;
import dev.millrace.source.SourceControl;
import dev.millrace.source.SourceStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "Show how the sources are doing, or operate one.")
public final class SourcesCommand extends ClientCommand {
    private static final List<String> ACTIONS = List.of("status", "pause", "resume", "drop");

    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "ACTION",
            description = "status (default), pause, resume or drop.")
    private String action = "status";

    @Parameters(index = "1", arity = "0..1", paramLabel = "SOURCE", description = "The source's name.")
    private @Nullable String name;

    /** Prints a table of statuses, and then their errors. */
    public static void print(List<SourceStatus> statuses, Output out) {
        var table = new Table("source", "state", "rows", "problems", "lag");
        for (SourceStatus status : statuses) {
            Duration lag = status.lag();
            table.row(
                    status.name(),
                    status.state(),
                    TerminalText.number(status.rows()),
                    TerminalText.number(status.problems()),
                    lag == null ? "unknown" : TerminalText.number(lag.toSeconds()) + " s");
        }
        table.print(out);
        for (SourceStatus status : statuses) {
            if (status.error() != null) {
                (status.name() + ": " + status.error()).lines().forEach(out::line);
            }
        }
    }

    @Override
    protected void run(RemoteMillrace client) {
        require(
                ACTIONS.contains(action),
                "there is no action " + action + "; use " + String.join(", ", ACTIONS) + ", and then the name");
        require(name != null || action.equals("status"), action + " needs the source's name");
        if (name == null) {
            List<SourceStatus> all = client.sources();
            show(Map.of("sources", all.stream().map(SourceJson::of).toList()), () -> {
                if (all.isEmpty()) {
                    out.line("There are no sources; declare one in millrace.yaml, or run `millrace follow URL TABLE`.");
                }
                print(all, out);
            });
        } else if (action.equals("drop")) {
            client.sourceControl(name).drop();
            show(
                    Map.of("dropped", name),
                    () -> out.line("Dropped source " + name
                            + ". Remove it from millrace.yaml, or the next start brings it back."));
        } else {
            SourceControl source = client.sourceControl(name);
            SourceStatus status = action.equals("pause")
                    ? source.pause()
                    : action.equals("resume") ? source.resume() : source.status();
            show(SourceJson.of(status), () -> print(List.of(status), out));
        }
    }
}
