package dev.millrace.server.cli;

import dev.millrace.json.Json;
import dev.millrace.server.client.Client;
import dev.millrace.server.client.Request;
import dev.millrace.server.client.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Run a SELECT on a view or a collection.")
final class SqlCommand extends ClientCommand {
    @Parameters(paramLabel = "STATEMENT", description = "One SELECT, after EXPLAIN if wanted.")
    private String statement = "";

    @Option(names = "--parameters", paramLabel = "JSON", description = "A JSON array with a value for each ?.")
    private String parameters = "[]";

    @Mixin
    private Freshness freshness = new Freshness();

    @Override
    void run(Client client) {
        Map<String, Object> body = new HashMap<>(freshness.parameters(stale));
        body.put("sql", statement);
        body.put("parameters", parse("--parameters", parameters, Json::parse));
        show(client.call(freshness.timed(Request.post("sql")).withBody(body)), this::print);
    }

    private void print(Value answer) {
        var table = new Table(
                answer.get("columns").elements().stream().map(Value::text).toArray(String[]::new));
        List<Value> rows = answer.get("rows").elements();
        rows.forEach(row -> table.add(row.elements()));
        table.print(out);
        out.line(Text.count(rows.size(), "row"));
        ListCommands.noteProblems(answer, out);
    }
}
