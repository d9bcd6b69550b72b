package dev.millrace.server.http.message;

import dev.millrace.index.MatchMode;
import dev.millrace.index.Search;
import java.util.List;
import java.util.regex.Pattern;

/** Reads a search from a request's parameters. */
public final class SearchParameters {
    private static final Pattern EDGES = Pattern.compile("\\.\\.");

    private static final List<String> OWN = List.of("q", "match", "facets", "facetLimit", "highlight", "offset");

    private SearchParameters() {}

    /** Returns whether a request has a parameter, even an empty one, that only a search takes. */
    public static boolean areIn(ApiRequest call) {
        return OWN.stream().anyMatch(name -> call.target().parameter(name).isPresent());
    }

    public static Search read(ApiRequest call) {
        Search search = Search.of(call.text("q").orElse(""))
                .among(call.query())
                .match(call.text("match").isPresent() ? call.choice("match", MatchMode.ALL) : null)
                .offset(call.number("offset").map(SearchParameters::clamp).orElse(0));
        search = call.number("facetLimit")
                .map(SearchParameters::clamp)
                .map(search::facetLimit)
                .orElse(search);
        for (String facet : call.text("facets").map(list -> list.split(",", -1)).orElse(new String[0])) {
            String[] nameAndEdges = facet.strip().split(":", 2);
            Object[] edges = nameAndEdges.length == 1 ? new Object[0] : EDGES.split(nameAndEdges[1], -1);
            search = search.facet(nameAndEdges[0], edges);
        }
        return call.flag("highlight") ? search.highlight() : search;
    }

    private static int clamp(long number) {
        return (int) Math.min(number, Integer.MAX_VALUE);
    }
}
