package dev.millrace.server.cli.view;

import dev.millrace.client.JsonObject;
import dev.millrace.index.Highlight;
import dev.millrace.json.Json;
import dev.millrace.server.cli.base.Output;
import dev.millrace.server.cli.base.Table;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Prints what a search answers beside its documents. */
final class SearchPrinter {
    private SearchPrinter() {}

    /** Prints each match in square brackets. */
    static void highlights(List<JsonObject> hits, Output out) {
        var table = new Table("key", "field", "match");
        for (JsonObject hit : hits) {
            Map<String, Json> fields = JsonObject.of(hit.get("highlights")).properties();
            if (fields.isEmpty()) {
                table.add(List.of(hit.get("key"), "", ""));
            }
            fields.forEach((field, highlights) -> Stream.of(highlights.as(Highlight[].class))
                    .forEach(highlight -> table.add(List.of(hit.get("key"), field, bracketed(highlight)))));
        }
        table.print(out);
    }

    static void facetsAndNotices(JsonObject answer, Output out) {
        JsonObject.of(answer.get("facets")).properties().forEach((field, counts) -> {
            var table = new Table(field, "hits");
            JsonObject.elements(counts).stream()
                    .map(JsonObject::of)
                    .forEach(each -> table.add(List.of(label(each), each.get("count"))));
            out.line("");
            table.print(out);
        });
        JsonObject.elements(answer.get("truncatedFacets"))
                .forEach(field -> out.note("The facet " + JsonObject.text(field) + " has more values than these."));
        JsonObject.of(answer.get("corrected"))
                .properties()
                .forEach((typed, found) ->
                        out.note("Took " + typed + " for " + String.join(", ", found.as(String[].class)) + "."));
        if (answer.has("relaxed")) {
            out.note("No document has all the words; these have some.");
        }
        if (answer.has("shifted")) {
            out.note("The ranking changed between pages, so hits may be missing or repeated; --order prevents that.");
        }
    }

    private static String label(JsonObject count) {
        if (count.has("value")) {
            return count.text("value");
        }
        if (!count.has("from")) {
            return "below " + count.text("to");
        }
        return count.has("to") ? count.text("from") + " to below " + count.text("to") : "from " + count.text("from");
    }

    private static String bracketed(Highlight highlight) {
        var text = new StringBuilder(highlight.text());
        for (int i = highlight.marks().size() - 1; i >= 0; i--) {
            text.insert(highlight.marks().get(i).to(), ']')
                    .insert(highlight.marks().get(i).from(), '[');
        }
        return text.toString();
    }
}
