package dev.millrace.server.http.message;

import dev.millrace.index.MatchMode;
import dev.millrace.index.Search;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a search from a request's parameters. */
public final class SearchParameters {
    private static final String FACET_FORM = "an array of a field's name and then any edges";
    private static final Pattern EDGES = Pattern.compile("\\.\\.");

    private static final List<String> OWN =
            List.of("q", "match", "facets", "facet", "facetLimit", "highlight", "offset");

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
        search = withFacets(search, call.text("facets").orElse(""));
        for (String facet : call.target().parameters("facet")) {
            String[] nameAndEdges = ApiRequest.json("facet", facet, String[].class, FACET_FORM);
            if (nameAndEdges.length == 0 || nameAndEdges[0] == null) {
                throw HttpErrors.invalid("facet must be JSON, " + FACET_FORM);
            }
            search = search.facet(
                    nameAndEdges[0], Stream.of(nameAndEdges).skip(1).toArray());
        }
        return call.flag("highlight") ? search.highlight() : search;
    }

    /** Adds the facets of a list such as {@code genre,price:10..50}. */
    public static Search withFacets(Search given, String list) {
        Search search = given;
        for (String facet : list.isEmpty() ? new String[0] : list.split(",", -1)) {
            String[] nameAndEdges = facet.strip().split(":", 2);
            Object[] edges = nameAndEdges.length == 1 ? new Object[0] : EDGES.split(nameAndEdges[1], -1);
            search = search.facet(nameAndEdges[0], edges);
        }
        return search;
    }

    private static int clamp(long number) {
        return (int) Math.min(number, Integer.MAX_VALUE);
    }
}
