package dev.millrace.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.client.Client;
import dev.millrace.client.Request;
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
            show(client.call(Request.get("views")), JsonNode.class, answer -> printAll(client, answer.path("views")));
        } else {
            show(
                    client.call(Request.get("views", view)),
                    JsonNode.class,
                    status -> Statuses.print(List.of(status), out));
        }
    }

    private void printAll(Client client, JsonNode views) {
        Statuses.print(views, out);
        if (views.isEmpty()) {
            out.line("There are no views; define one in millrace.yaml, or with `millrace apply FILE`.");
        }
        var collections = new Table("collection", "documents");
        JsonNode all =
                client.call(Request.get("collections")).as(JsonNode.class).path("collections");
        all.forEach(collection -> collections.add(List.of(collection.get("name"), collection.get("documents"))));
        if (!all.isEmpty()) {
            out.line("");
            collections.print(out);
        }
        JsonNode members =
                client.call(Request.get("cluster")).as(JsonNode.class).path("members");
        if (members.size() > 1) {
            out.line("");
            Table.of(members, "address", "partitions").print(out);
        }
    }
}
