package dev.millrace.server.cli;

import dev.millrace.client.Client;
import dev.millrace.client.Request;
import dev.millrace.client.ResultPage;
import dev.millrace.json.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code query} and {@code search}. */
abstract class ListCommands extends ViewCommand {
    @Option(names = "--where", paramLabel = "CONDITION", description = "An SQL condition, such as \"paid > 10\".")
    @Nullable
    String where;

    @Option(names = "--order", paramLabel = "ORDER", description = "A field, or \"FIELD desc\".")
    private @Nullable String order;

    @Mixin
    private Pages pages = new Pages();

    @Mixin
    Freshness freshness = new Freshness();

    /** Says that an answer leaves out parked keys, if it does. */
    static void noteProblems(@Nullable Long problems, Output out) {
        if (problems != null && problems > 0) {
            out.note("The view has " + Text.count(problems, "problem")
                    + ", so documents may be left out; `millrace problems VIEW` lists them.");
        }
    }

    final void list(Client client, Request request, String items, String noun) {
        Json all = pages.read(client, request.with("where", where).with("order", order), items, null);
        show(all, ResultPage.class, page -> {
            Table.ofDocuments(page.items()).print(out);
            String total = page.total() == null ? "" : " of " + Text.number(page.total());
            out.line(
                    Text.count(page.items().size(), noun) + (page.hasMore() ? total + "; raise --limit for more" : ""));
            noteProblems(page.problems(), out);
        });
    }

    @Command(description = "List the documents that meet a condition.")
    static final class Query extends ListCommands {
        @Parameters(
                index = "1",
                arity = "0..1",
                paramLabel = "CONDITION",
                description = "The same as --where. Default: all documents.")
        private @Nullable String condition;

        @Option(names = "--collection", description = "VIEW names a collection.")
        private boolean collection;

        @Override
        void run(Client client) {
            require(condition == null || where == null, "give the condition once, with or without --where");
            where = condition == null ? where : condition;
            Request request = collection
                    ? Request.get("collections", view, "documents")
                    : freshness.of(Request.get("views", view, "documents"), stale);
            list(client, request, "documents", "document");
        }
    }

    @Command(description = "Search a view's text, best match first.")
    static final class Search extends ListCommands {
        @Parameters(
                index = "1..*",
                arity = "0..*",
                paramLabel = "TEXT",
                description = "Words, \"phrases\" and field:value, all of which must match. Default: all documents.")
        private List<String> words = new ArrayList<>();

        @Override
        void run(Client client) {
            list(
                    client,
                    freshness.of(Request.get("views", view, "search"), stale).with("q", String.join(" ", words)),
                    "hits",
                    "hit");
        }
    }
}
