package dev.millrace.server.cli;

import dev.millrace.server.client.Client;
import dev.millrace.server.client.Request;
import dev.millrace.server.client.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "Show how the views are doing.")
final class StatusCommand extends ClientCommand {
    @Parameters(arity = "0..1", paramLabel = "VIEW", description = "Only this view.")
    private @Nullable String view;

    @Override
    void run(Client client) {
        if (view == null) {
            show(
                    client.call(Request.get("views")),
                    answer -> printAll(client, answer.get("views").elements()));
        } else {
            show(client.call(Request.get("views", view)), status -> Statuses.print(List.of(status), out));
        }
    }

    private void printAll(Client client, List<Value> views) {
        Statuses.print(views, out);
        if (views.isEmpty()) {
            out.line("There are no views; define one in millrace.yaml, or with `millrace apply FILE`.");
        }
        var collections = new Table("collection", "documents");
        List<Value> all =
                client.call(Request.get("collections")).get("collections").elements();
        all.forEach(collection -> collections.add(List.of(collection.get("name"), collection.get("documents"))));
        if (!all.isEmpty()) {
            out.line("");
            collections.print(out);
        }
        List<Value> members = client.call(Request.get("cluster")).get("members").elements();
        if (members.size() > 1) {
            out.line("");
            Table.of(members, "address", "partitions").print(out);
        }
    }
}
