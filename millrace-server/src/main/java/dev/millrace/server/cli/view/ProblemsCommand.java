package dev.millrace.server.cli.view;

import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.internal.limit.Limits;
import dev.millrace.server.cli.base.Output;
import dev.millrace.server.cli.base.Table;
import dev.millrace.server.cli.base.TerminalText;
import dev.millrace.view.Problem;
import dev.millrace.view.Problems;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "List the events and documents that a view could not process.")
public final class ProblemsCommand extends ViewCommand {
    @Option(names = "--build", description = "Those of the build under way.")
    private boolean build;

    @Option(names = "--limit", paramLabel = "N", description = "How many to print. Default: 100.")
    private int limit = Limits.DEFAULT_PAGE_ITEMS;

    @Mixin
    private WaitOptions freshness = new WaitOptions();

    @Override
    protected void run(RemoteMillrace client) {
        Problems page = build
                ? client.control(view).buildProblems(null, limit)
                : stale
                        ? client.control(view).problems(null, limit)
                        : client.problems(view, limit, freshness.after(false));
        show(page, () -> print(page.problems(), limit, out));
    }

    /** Prints a list of problems that was asked for with a limit. */
    public static void print(List<Problem> problems, int limit, Output out) {
        var table = new Table("key", "stream", "version", "message");
        problems.forEach(problem -> table.row(problem.key(), problem.stream(), problem.version(), problem.message()));
        table.print(out);
        out.line(TerminalText.count(problems.size(), "problem")
                + (problems.size() == limit ? "; raise --limit for any more" : ""));
    }
}
