package dev.millrace.server.cli.log;

import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.log.Streams;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.server.cli.base.PageOptions;
import dev.millrace.server.cli.base.Table;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "List the streams, or those whose ids hold some text.")
public final class StreamsCommand extends ClientCommand {
    @Parameters(arity = "0..1", paramLabel = "TEXT", description = "Any part of the id, in any letter case.")
    private String containing = "";

    @Option(names = "--prefix", paramLabel = "TEXT", description = "What the ids begin with.")
    private String prefix = "";

    @Mixin
    private PageOptions pages = new PageOptions();

    @Override
    protected void run(RemoteMillrace client) {
        List<Streams.Listed> listed = new ArrayList<>();
        String cursor = null;
        do {
            Streams page = client.log().streams(prefix, containing, cursor, pages.next(listed.size()));
            listed.addAll(page.streams());
            cursor = page.cursor();
        } while (cursor != null && listed.size() < pages.limit());
        var all = new Streams(listed, cursor);
        show(all, () -> print(all));
    }

    private void print(Streams found) {
        var table = new Table("stream", "version");
        found.streams().forEach(each -> table.row(each.stream(), each.version()));
        table.print(out);
        if (found.cursor() != null) {
            out.note("There may be more: use --limit all.");
        } else if (found.streams().isEmpty()) {
            out.note("No stream was found.");
        }
    }
}
