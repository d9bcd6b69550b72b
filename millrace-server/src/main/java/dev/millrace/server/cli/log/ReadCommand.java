package dev.millrace.server.cli.log;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.internal.event.Blank;
import dev.millrace.internal.limit.Limits;
import dev.millrace.log.Criteria;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Log;
import dev.millrace.log.Matches;
import dev.millrace.log.Page;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.Version;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.server.cli.base.PageOptions;
import dev.millrace.server.cli.base.Table;
import dev.millrace.server.cli.base.TerminalText;
import dev.millrace.server.http.message.AbsentException;
import dev.millrace.server.http.message.ApiRequest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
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
    static String payloadOf(Event event) {
        if (event.erased()) {
            return Blank.hasExpired(event) ? "(expired)" : "(erased)";
        }
        return event.payload().isBinary()
                ? "(" + TerminalText.count(event.payload().bytes().length, "byte") + ")"
                : event.data().toString();
    }

    @Override
    protected void run(RemoteMillrace client) {
        if (!tags.isEmpty() || !types.isEmpty()) {
            require(from == null && !backward, "--from and --backward do not go with --tag or --types; use --after");
            Matches found = readMatches(client.log());
            show(found, () -> printMatches(found));
            return;
        }
        require(stream != null, "give a STREAM, or --tag or --types");
        require(after == null, "--after goes with --tag or --types; in a whole stream, use --from");
        Page<Version> page = readStream(client.log(), requireNonNull(stream));
        show(page, () -> print(page));
    }

    private Page<Version> readStream(Log log, String id) {
        List<Event> events = new ArrayList<>();
        Version next = from == null ? null : new Version(from);
        Page<Version> page;
        do {
            page = log.read(
                    id,
                    new Range<>(backward ? Direction.BACKWARD : Direction.FORWARD, next, pages.next(events.size())));
            events.addAll(page.events());
            next = page.next();
        } while (events.size() < pages.limit() && !page.end());
        if (events.isEmpty() && log.last(id).isEmpty()) {
            throw AbsentException.stream(id);
        }
        return new Page<>(events, next, page.end());
    }

    /** Reads as many pages as it takes, and returns them as one. */
    private Matches readMatches(Log log) {
        Criteria query = Criteria.of(List.of(new Criteria.Item(Set.copyOf(types), new LinkedHashSet<>(tags))));
        List<Event> kept = new ArrayList<>();
        Position head = after == null ? Position.START : ApiRequest.position("--after", after);
        while (true) {
            Matches page = log.query(query, head, stream == null ? pages.next(kept.size()) : Limits.PAGE_ITEMS);
            for (Event event : page.events()) {
                if (stream == null || stream.equals(event.stream().value())) {
                    if (kept.size() == pages.limit()) {
                        return new Matches(kept, head, false);
                    }
                    kept.add(event);
                }
                head = event.position();
            }
            head = page.head();
            if (page.end() || kept.size() == pages.limit()) {
                return new Matches(kept, head, page.end());
            }
        }
    }

    private void print(Page<Version> page) {
        printTable(page.events());
        if (!page.end()) {
            out.note("There is more: use --from " + page.next() + " or --limit all.");
        }
    }

    private void printMatches(Matches page) {
        printTable(page.events());
        out.note("Complete up to position " + page.head()
                + (page.end() ? "." : ". There is more: use --after " + page.head() + " or --limit all."));
    }

    private void printTable(List<Event> events) {
        Map<String, Function<Event, ?>> columns = new LinkedHashMap<>();
        if (stream == null) {
            columns.put("stream", Event::stream);
        }
        columns.put("version", Event::version);
        columns.put("time", Event::time);
        columns.put("type", Event::type);
        if (events.stream().anyMatch(event -> !event.tags().isEmpty())) {
            columns.put("tags", event -> event.tags().isEmpty() ? "" : event.tags());
        }
        columns.put("data", ReadCommand::payloadOf);
        var table = new Table(columns.keySet().toArray(String[]::new));
        events.forEach(event -> table.add(
                columns.values().stream().map(cell -> cell.apply(event)).toList()));
        table.print(out);
    }
}
