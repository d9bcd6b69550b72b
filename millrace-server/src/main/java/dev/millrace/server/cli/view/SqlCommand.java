package dev.millrace.server.cli.view;

import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.json.Json;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.server.cli.base.Table;
import dev.millrace.server.cli.base.TerminalText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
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
    protected void run(ApiClient client) {
        Map<String, Object> body = new HashMap<>(freshness.parameters(stale));
        body.put("sql", statement);
        body.put("parameters", parse("--parameters", parameters, Json::parse));
        show(client.call(ApiCall.post("sql").withoutTimeout().withBody(body)), SqlResult.class, this::print);
    }

    private void print(SqlResult answer) {
        var table = new Table(answer.columns().toArray(String[]::new));
        answer.rows().forEach(table::add);
        table.print(out);
        out.line(TerminalText.count(answer.rows().size(), "row"));
        ListCommands.noteProblems(answer.problems(), out);
    }

    private record SqlResult(List<String> columns, List<List<@Nullable Json>> rows, long problems) {}
}
