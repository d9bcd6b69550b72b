package dev.millrace.server.cli.view;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.server.cli.base.Table;
import dev.millrace.server.cli.erasure.ErasuresCommand;
import dev.millrace.server.cli.source.SourcesCommand;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "Show how the views are doing.")
public final class StatusCommand extends ClientCommand {
    @Parameters(arity = "0..1", paramLabel = "VIEW", description = "Only this view.")
    private @Nullable String view;

    @Override
    protected void run(ApiClient client) {
        if (view == null) {
            show(client.call(ApiCall.get("views")), JsonNode.class, answer -> printAll(client, answer.path("views")));
        } else {
            show(
                    client.call(ApiCall.get("views", view)),
                    JsonNode.class,
                    status -> StatusPrinter.print(List.of(status), out));
        }
    }

    private void printAll(ApiClient client, JsonNode views) {
        StatusPrinter.print(views, out);
        if (views.isEmpty()) {
            out.line("There are no views; define one in millrace.yaml, or with `millrace apply FILE`.");
        }
        JsonNode sources =
                client.call(ApiCall.get("sources")).as(JsonNode.class).path("sources");
        if (!sources.isEmpty()) {
            out.line("");
            SourcesCommand.print(sources, out);
        }
        var collections = new Table("collection", "documents");
        JsonNode all =
                client.call(ApiCall.get("collections")).as(JsonNode.class).path("collections");
        all.forEach(collection -> collections.add(List.of(
                collection.get("name"),
                collection.get("cached").asBoolean() ? collection.get("documents") : TextNode.valueOf("not cached"))));
        if (!all.isEmpty()) {
            out.line("");
            collections.print(out);
            all.forEach(collection -> StatusPrinter.printError(collection, out));
        }
        ErasuresCommand.printPending(client, out);
        JsonNode members =
                client.call(ApiCall.get("cluster")).as(JsonNode.class).path("members");
        if (members.size() > 1) {
            out.line("");
            Table.of(members, "address", "partitions").print(out);
        }
    }
}
