package dev.millrace.server.cli.log;

import static java.util.Objects.requireNonNull;

import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.client.JsonObject;
import dev.millrace.client.MatchPage;
import dev.millrace.client.ResultPage;
import dev.millrace.json.Json;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.server.cli.base.PageOptions;
import dev.millrace.server.cli.base.Table;
import dev.millrace.server.cli.base.TerminalText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Print a stream's events, or those with some tags or types.")
public final class ReadCommand extends ClientCommand {
    @Parameters(arity = "0..1", paramLabel = "STREAM", description = "The stream's id.")
    private @Nullable String stream;

    @Option(names = "--from", paramLabel = "VERSION", description = "The first version to print.")
    private @Nullable Long from;

    @Option(names = "--backward", description = "Newest first.")
    private boolean backward;

    @Option(
            names = "--tag",
            paramLabel = "TAG",
            converter = TagConverter.class,
            description = "Only events with this tag. Repeat it for several, all of which they must have.")
    private List<String> tags = new ArrayList<>();

    @Option(
            names = "--types",
            paramLabel = "TYPES",
            split = ",",
            hideParamSyntax = true,
            description = "Only these types, separated by commas.")
    private List<String> types = new ArrayList<>();

    @Option(
            names = "--after",
            paramLabel = "POSITION",
            description = "With --tag or --types: begin after this position.")
    private @Nullable String after;

    @Mixin
    private PageOptions pages = new PageOptions();

    /** Returns an event's data as JSON, or the size of its bytes. */
    static String payloadOf(JsonObject event) {
        if (event.has("erased")) {
            return event.has("expired") ? "(expired)" : "(erased)";
        }
        Json base64 = event.get("dataBase64");
        return base64.isNull()
                ? event.get("data").toString()
                : "(" + TerminalText.count(base64.as(byte[].class).length, "byte") + ")";
    }

    @Override
    protected void run(ApiClient client) {
        if (!tags.isEmpty() || !types.isEmpty()) {
            require(from == null && !backward, "--from and --backward do not go with --tag or --types; use --after");
            MatchPage found =
                    MatchPage.read(client, List.of(Map.of("types", types, "tags", tags)), after, stream, pages.limit());
            show(Json.of(found), MatchPage.class, this::printMatches);
            return;
        }
        require(stream != null, "give a STREAM, or --tag or --types");
        require(after == null, "--after goes with --tag or --types; in a whole stream, use --from");
        ApiCall read =
                ApiCall.get("streams", requireNonNull(stream)).with("direction", backward ? "backward" : "forward");
        show(pages.read(client, read, "events", from), ResultPage.class, this::print);
    }

    private void print(ResultPage page) {
        printTable(page.items());
        if (page.hasMore()) {
            out.note("There is more: use --from " + page.next() + " or --limit all.");
        }
    }

    private void printMatches(MatchPage page) {
        printTable(page.events());
        out.note("Complete up to position " + page.head()
                + (page.end() ? "." : ". There is more: use --after " + page.head() + " or --limit all."));
    }

    private void printTable(List<JsonObject> events) {
        List<String> columns = new ArrayList<>(List.of("version", "time", "type"));
        if (stream == null) {
            columns.add(0, "stream");
        }
        if (events.stream().anyMatch(event -> event.has("tags"))) {
            columns.add("tags");
        }
        var table = new Table(Stream.concat(columns.stream(), Stream.of("data")).toArray(String[]::new));
        events.forEach(event -> table.add(Stream.<Object>concat(
                        columns.stream()
                                .map(column ->
                                        event.get(column.equals("time") && !event.has("time") ? "recordedAt" : column)),
                        Stream.of(payloadOf(event)))
                .toList()));
        table.print(out);
    }
}
