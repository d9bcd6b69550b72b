package dev.millrace.server.cli;

import dev.millrace.server.client.Client;
import dev.millrace.server.client.Request;
import dev.millrace.server.client.Value;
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
    static void noteProblems(Value answer, Output out) {
        if (answer.get("problems").asLong(0) > 0) {
            out.note("The view has " + Text.count(answer.get("problems").asLong(), "problem")
                    + ", so documents may be left out; `millrace problems VIEW` lists them.");
        }
    }

    final void list(Client client, Request request, String items, String noun) {
        Request first = request.with("where", where).with("order", order);
        Value all = pages.read(
                client,
                items,
                page -> first.with(
                        "cursor", page.isNull() ? null : page.get("cursor").text()));
        show(all, answer -> {
            List<Value> documents = answer.get(items).elements();
            Table.ofDocuments(documents).print(out);
            String total = answer.get("total").isNull()
                    ? ""
                    : " of " + Text.number(answer.get("total").asLong());
            out.line(Text.count(documents.size(), noun)
                    + (Pages.hasMore(answer) ? total + "; raise --limit for more" : ""));
            noteProblems(answer, out);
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
