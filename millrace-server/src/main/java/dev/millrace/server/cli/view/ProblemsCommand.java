package dev.millrace.server.cli.view;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.internal.limit.Limits;
import dev.millrace.server.cli.base.Output;
import dev.millrace.server.cli.base.Table;
import dev.millrace.server.cli.base.TerminalText;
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
    protected void run(ApiClient client) {
        ApiCall request = ApiCall.get("views", view, "problems")
                .with("of", build ? "build" : "live")
                .with("limit", limit);
        show(client.call(freshness.of(request, stale || build)), JsonNode.class, answer -> print(answer, limit, out));
    }

    /** Prints a list of problems that was asked for with a limit. */
    public static void print(JsonNode answer, int limit, Output out) {
        JsonNode problems = answer.path("problems");
        Table.of(problems, "key", "stream", "version", "message").print(out);
        out.line(TerminalText.count(problems.size(), "problem")
                + (problems.size() == limit ? "; raise --limit for any more" : ""));
    }
}
