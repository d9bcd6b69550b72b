package dev.millrace.server.cli.view;

import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.internal.wire.CollectionJson;
import dev.millrace.internal.wire.MemberJson;
import dev.millrace.internal.wire.StatusJson;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.server.cli.base.Table;
import dev.millrace.server.cli.erasure.ErasuresCommand;
import dev.millrace.server.cli.source.SourcesCommand;
import dev.millrace.source.SourceStatus;
import dev.millrace.view.ViewStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "Show how the views are doing.")
public final class StatusCommand extends ClientCommand {
    @Parameters(arity = "0..1", paramLabel = "VIEW", description = "Only this view.")
    private @Nullable String view;

    @Override
    protected void run(RemoteMillrace client) {
        if (view == null) {
            List<ViewStatus> views = client.views();
            show(StatusPrinter.asJson(views), () -> printAll(client, views));
        } else {
            ViewStatus status = client.control(view).status();
            show(StatusJson.of(status), () -> StatusPrinter.print(List.of(status), out));
        }
    }

    private void printAll(RemoteMillrace client, List<ViewStatus> views) {
        StatusPrinter.print(views, out);
        if (views.isEmpty()) {
            out.line("There are no views; define one in millrace.yaml, or with `millrace apply FILE`.");
        }
        List<SourceStatus> sources = client.sources();
        if (!sources.isEmpty()) {
            out.line("");
            SourcesCommand.print(sources, out);
        }
        var collections = new Table("collection", "documents");
        List<CollectionJson> all = client.collections();
        all.forEach(collection ->
                collections.row(collection.name(), collection.cached() ? collection.documents() : "not cached"));
        if (!all.isEmpty()) {
            out.line("");
            collections.print(out);
            all.forEach(collection -> out.errorOf(collection.name(), collection.error()));
        }
        ErasuresCommand.printPending(client, out);
        List<MemberJson> members = client.members();
        if (members.size() > 1) {
            out.line("");
            var table = new Table("address", "partitions");
            members.forEach(member -> table.row(member.address(), member.partitions()));
            table.print(out);
        }
    }
}
