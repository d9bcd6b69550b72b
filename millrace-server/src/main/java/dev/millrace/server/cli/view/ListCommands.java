package dev.millrace.server.cli.view;

import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.client.JsonObject;
import dev.millrace.client.ResultPage;
import dev.millrace.json.Json;
import dev.millrace.server.cli.base.Output;
import dev.millrace.server.cli.base.PageOptions;
import dev.millrace.server.cli.base.Table;
import dev.millrace.server.cli.base.TerminalText;
import java.util.ArrayList;
import java.util.List;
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
    static void noteProblems(@Nullable Long problems, Output out) {
        if (problems != null && problems > 0) {
            out.note("The view has " + TerminalText.count(problems, "problem")
                    + ", so documents may be left out; `millrace problems VIEW` lists them.");
        }
    }

    final void list(ApiClient client, ApiCall request, String items, String noun) {
        Json all = pages.read(
                client,
                request.with("where", where).with("parameters", parameters).with("order", order),
                items,
                null);
        show(all, ResultPage.class, page -> {
            print(page.items());
            String total = page.total() == null ? "" : " of " + TerminalText.number(page.total());
            out.line(TerminalText.count(page.items().size(), noun)
                    + (page.hasMore() ? total + "; raise --limit for more" : ""));
            noteProblems(page.problems(), out);
            printMore(JsonObject.of(all));
        });
    }

    void print(List<JsonObject> items) {
        Table.ofDocuments(items).print(out);
    }

    /** Prints what an answer has beside its items. */
    void printMore(JsonObject answer) {}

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
        protected void run(ApiClient client) {
            require(condition == null || where == null, "give the condition once, with or without --where");
            where = condition == null ? where : condition;
            ApiCall request = collection
                    ? ApiCall.get("collections", view, "documents")
                    : freshness.of(ApiCall.get("views", view, "documents"), stale);
            // A scan of the store takes as long as it takes.
            list(client, request.withoutTimeout(), "documents", "document");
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
        private @Nullable String match;

        @Option(
                names = "--facets",
                paramLabel = "FIELDS",
                description = "Count the hits by these fields, such as genre,price:10..50.")
        private @Nullable String facets;

        @Option(names = "--highlight", description = "Print where each hit matched, instead of its document.")
        private boolean highlight;

        @Option(names = "--offset", paramLabel = "N", description = "Leave out the first N hits.")
        private @Nullable Integer offset;

        @Override
        void print(List<JsonObject> hits) {
            if (highlight) {
                SearchPrinter.highlights(hits, out);
            } else {
                super.print(hits);
            }
        }

        @Override
        void printMore(JsonObject answer) {
            SearchPrinter.facetsAndNotices(answer, out);
        }

        @Override
        protected void run(ApiClient client) {
            list(
                    client,
                    freshness
                            .of(ApiCall.get("views", view, "search"), stale)
                            .with("q", String.join(" ", words))
                            .with("match", match)
                            .with("facets", facets)
                            .with("highlight", highlight ? true : null)
                            .with("offset", offset),
                    "hits",
                    "hit");
        }
    }
}
