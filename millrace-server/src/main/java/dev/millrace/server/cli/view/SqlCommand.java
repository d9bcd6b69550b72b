package dev.millrace.server.cli.view;

import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.query.Rows;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.server.cli.base.Table;
import dev.millrace.server.cli.base.TerminalText;
import dev.millrace.server.http.message.ApiRequest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Run a SELECT on a view or a collection.")
public final class SqlCommand extends ClientCommand {
    @Parameters(paramLabel = "STATEMENT", description = "One SELECT, after EXPLAIN if wanted.")
    private String statement = "";

    @Option(names = "--parameters", paramLabel = "JSON", description = "A JSON array with a value for each ?.")
    private String parameters = "[]";

    @Mixin
    private WaitOptions freshness = new WaitOptions();

    @Override
    protected void run(RemoteMillrace client) {
        Rows answer = client.sql(
                statement, parse("--parameters", parameters, ApiRequest::parameters), freshness.after(stale));
        show(answer, () -> print(answer));
    }

    private void print(Rows answer) {
        var table = new Table(answer.columns().toArray(String[]::new));
        answer.rows().forEach(table::add);
        table.print(out);
        out.line(TerminalText.count(answer.rows().size(), "row"));
        ListCommands.noteProblems(answer.problems(), out);
    }
}
