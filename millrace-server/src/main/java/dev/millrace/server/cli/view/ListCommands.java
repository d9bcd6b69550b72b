package dev.millrace.server.cli.view;

import static java.util.Objects.requireNonNull;

import dev.millrace.index.Hits;
import dev.millrace.index.MatchMode;
import dev.millrace.index.Search;
import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import dev.millrace.server.cli.base.Output;
import dev.millrace.server.cli.base.PageOptions;
import dev.millrace.server.cli.base.Table;
import dev.millrace.server.cli.base.TerminalText;
import dev.millrace.server.http.message.ApiRequest;
import dev.millrace.server.http.message.SearchParameters;
import dev.millrace.view.ViewReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code query} and {@code search}. */
public abstract class ListCommands extends ViewCommand {
    @Option(names = "--where", paramLabel = "CONDITION", description = "An SQL condition, such as \"paid > 10\".")
    @Nullable
    String where;

    @Option(names = "--parameters", paramLabel = "JSON", description = "A JSON array with a value for each ?.")
    private @Nullable String parameters;

    @Option(
            names = "--order",
            paramLabel = "ORDER",
            description = "Fields, such as \"paid desc nulls last, customer\".")
    private @Nullable String order;

    @Mixin
    private PageOptions pages = new PageOptions();

    @Mixin
    WaitOptions freshness = new WaitOptions();

    /** Says that an answer leaves out parked keys, if it does. */
    static void noteProblems(long problems, Output out) {
        if (problems > 0) {
            out.note("The view has " + TerminalText.count(problems, "problem")
                    + ", so documents may be left out; `millrace problems VIEW` lists them.");
        }
    }

    /** Returns the query for the page that follows so many items. */
    final Query page(int read, @Nullable String cursor) {
        return new Query(
                filled(where),
                filled(parameters) == null ? List.of() : ApiRequest.parameters(requireNonNull(parameters)),
                filled(order),
                pages.next(read),
                cursor);
    }

    final boolean wantsMore(int read, @Nullable String cursor) {
        return cursor != null && read < pages.limit();
    }

    private static @Nullable String filled(@Nullable String option) {
        return option == null || option.isEmpty() ? null : option;
    }

    @Command(description = "List the documents that meet a condition.")
    public static final class QueryCommand extends ListCommands {
        @Parameters(
                index = "1",
                arity = "0..1",
                paramLabel = "CONDITION",
                description = "The same as --where. Default: all documents.")
        private @Nullable String condition;

        @Option(names = "--collection", description = "VIEW names a collection.")
        private boolean collection;

        @Override
        protected void run(RemoteMillrace client) {
            require(condition == null || where == null, "give the condition once, with or without --where");
            where = condition == null ? where : condition;
            Function<Query, Documents<Json>> source = collection
                    ? client.collection(view)::query
                    : client.view(view).after(freshness.after(stale))::query;
            List<Keyed<Json>> found = new ArrayList<>();
            Documents<Json> page = null;
            do {
                page = source.apply(page(found.size(), page == null ? null : page.cursor()));
                found.addAll(page.documents());
            } while (wantsMore(found.size(), page.cursor()));
            var all = new Documents<>(found, page.cursor(), page.problems());
            show(all, () -> {
                Table.ofDocuments(found).print(out);
                out.line(TerminalText.count(found.size(), "document")
                        + (all.cursor() == null ? "" : "; raise --limit for more"));
                noteProblems(all.problems(), out);
            });
        }
    }

    @Command(description = "Search a view's text, best match first.")
    public static final class SearchCommand extends ListCommands {
        @Parameters(
                index = "1..*",
                arity = "0..*",
                paramLabel = "TEXT",
                description = "Words, \"phrases\" and field:value. Default: all documents.")
        private List<String> words = new ArrayList<>();

        @Option(
                names = "--match",
                paramLabel = "MODE",
                description =
                        "all or any of the words, or best, which allows for typos and a last word cut short. Default: the view's.")
        private @Nullable MatchMode match;

        @Option(
                names = "--facets",
                paramLabel = "FIELDS",
                description = "Count the hits by these fields, such as genre,price:10..50.")
        private String facets = "";

        @Option(names = "--highlight", description = "Print where each hit matched, instead of its document.")
        private boolean highlight;

        @Option(names = "--offset", paramLabel = "N", description = "Leave out the first N hits.")
        private int offset;

        @Override
        protected void run(RemoteMillrace client) {
            ViewReader<Json> reader = client.view(view).after(freshness.after(stale));
            Search plain = SearchParameters.withFacets(
                    Search.of(String.join(" ", words)).match(match).offset(offset), facets);
            Search search = highlight ? plain.highlight() : plain;
            Hits<Json> first = reader.search(search.among(page(0, null)));
            List<Hits.Hit<Json>> found = new ArrayList<>(first.hits());
            Hits<Json> page = first;
            boolean shifted = first.shifted();
            while (wantsMore(found.size(), page.cursor())) {
                page = reader.search(search.among(page(found.size(), page.cursor())));
                found.addAll(page.hits());
                shifted |= page.shifted();
            }
            Hits<Json> all = new Hits<>(page.total(), found, page.cursor(), page.problems())
                    .withFacets(first.facets(), first.truncatedFacets())
                    .withNotices(first.corrected(), first.relaxed(), shifted);
            show(all, () -> print(all));
        }

        private void print(Hits<Json> all) {
            if (highlight) {
                SearchPrinter.highlights(all.hits(), out);
            } else {
                Table.ofDocuments(all.hits().stream()
                                .map(hit -> new Keyed<>(hit.key(), hit.document()))
                                .toList())
                        .print(out);
            }
            out.line(TerminalText.count(all.hits().size(), "hit")
                    + (all.cursor() == null
                            ? ""
                            : " of " + TerminalText.number(all.total()) + "; raise --limit for more"));
            noteProblems(all.problems(), out);
            SearchPrinter.facetsAndNotices(all, out);
        }
    }
}
