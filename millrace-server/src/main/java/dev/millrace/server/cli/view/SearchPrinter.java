package dev.millrace.server.cli.view;

import dev.millrace.index.FacetCount;
import dev.millrace.index.Highlight;
import dev.millrace.index.Hits;
import dev.millrace.internal.http.JsonObject;
import dev.millrace.internal.wire.WireJson;
import dev.millrace.json.Json;
import dev.millrace.server.cli.base.Output;
import dev.millrace.server.cli.base.Table;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Prints what a search answers beside its documents. */
final class SearchPrinter {
    private SearchPrinter() {}

    /** Prints each match in square brackets. */
    static void highlights(List<Hits.Hit<Json>> hits, Output out) {
        var table = new Table("key", "field", "match");
        for (Hits.Hit<Json> hit : hits) {
            Map<String, List<Highlight>> fields = Objects.requireNonNullElse(hit.highlights(), Map.of());
            if (fields.isEmpty()) {
                table.row(hit.key(), "", "");
            }
            fields.forEach((field, highlights) ->
                    highlights.forEach(highlight -> table.row(hit.key(), field, bracketed(highlight))));
        }
        table.print(out);
    }

    static void facetsAndNotices(Hits<Json> answer, Output out) {
        answer.facets().forEach((field, counts) -> {
            var table = new Table(field, "hits");
            counts.forEach(each -> table.row(label(each), each.count()));
            out.line("");
            table.print(out);
        });
        answer.truncatedFacets().forEach(field -> out.note("The facet " + field + " has more values than these."));
        answer.corrected()
                .forEach((typed, found) -> out.note("Took " + typed + " for " + String.join(", ", found) + "."));
        if (answer.relaxed()) {
            out.note("No document has all the words; these have some.");
        }
        if (answer.shifted()) {
            out.note("The ranking changed between pages, so hits may be missing or repeated; --order prevents that.");
        }
    }

    private static String label(FacetCount count) {
        if (count.value() != null) {
            return count.value().toString();
        }
        String to = JsonObject.text(WireJson.write(count.to()));
        String from = JsonObject.text(WireJson.write(count.from()));
        return count.from() == null ? "below " + to : count.to() == null ? "from " + from : from + " to below " + to;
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
