package dev.millrace.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.internal.limit.Limits;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.search.IndexLookup;
import dev.millrace.spi.search.IndexLookup.LookupResult;
import dev.millrace.spi.search.IndexLookup.Match;
import dev.millrace.spi.search.IndexLookup.SortPosition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Answers a lookup, mostly with one request, which counts the rejections too.
 *
 * <p>The server cannot cut a page by bytes, and a page of the largest documents would exhaust its memory. So that request
 * leaves out the matches that are too large for a page of this size, and counts them. Only if there are any does it
 * take two more: one for the sizes, and one for as many documents as fit.
 */
record ServerLookup(IndexClient target, Map<String, String> analysed) implements Function<IndexLookup, LookupResult> {

    @Override
    public LookupResult apply(IndexLookup lookup) {
        Object query = QueryDsl.query(lookup, analysed);
        Object large = Map.of("range", Map.of(SourceFormat.BYTES, Map.of("gt", Limits.PAGE_BYTES / lookup.size())));
        SearchResponse small = search(
                lookup,
                Map.of(
                        "query", QueryDsl.any(List.of(query, QueryDsl.REJECTED)),
                        "post_filter", QueryDsl.not(large, QueryDsl.REJECTED),
                        "aggs",
                                Map.of(
                                        "large",
                                        Map.of("filter", large),
                                        "rejected",
                                        Map.of("filter", QueryDsl.REJECTED))));
        if (small.count("large") == 0) {
            return found(lookup, small, lookup.size(), small.count("rejected"));
        }
        SearchResponse sizes = search(
                lookup, Map.of("query", query, "_source", false, "docvalue_fields", List.of(SourceFormat.BYTES)));
        int size = Math.min(lookup.size(), sizes.filling(0, Limits.PAGE_BYTES) + 1);
        return found(lookup, search(lookup, Map.of("query", query, "size", size)), size, small.count("rejected"));
    }

    private SearchResponse search(IndexLookup lookup, Map<String, Object> particulars) {
        Map<String, Object> request = new HashMap<>(Map.of(
                "size",
                lookup.size(),
                "sort",
                QueryDsl.sort(lookup.order()),
                "track_total_hits",
                true,
                "track_scores",
                !lookup.phrases().isEmpty()));
        SortPosition after = lookup.after();
        if (after != null) {
            var sorted =
                    new ArrayList<@Nullable Object>(lookup.order() == null ? List.of(after.score()) : after.terms());
            if (sorted.size() < QueryDsl.sort(lookup.order()).size()) {
                sorted.add(after.key());
            }
            request.put("search_after", sorted);
        }
        request.putAll(particulars);
        // The same text goes to the same replicas, whose scores differ a little, so that its pages fit together.
        return target.search("", "millrace" + lookup.phrases().hashCode(), request);
    }

    private static LookupResult found(IndexLookup lookup, SearchResponse results, int size, long rejections) {
        var matches = new ArrayList<Match>();
        for (SearchResponse.SearchHit hit : results.hits()) {
            JsonNode sort = hit.facts().path("sort");
            SortOrder order = lookup.order();
            JsonNode score = order == null ? sort.path(0) : hit.facts().path("_score");
            List<@Nullable String> terms = IntStream.range(
                            0, order == null ? 0 : order.keys().size())
                    .<@Nullable String>mapToObj(i -> sort.path(i).textValue())
                    .toList();
            var place = new SortPosition(
                    terms, score.floatValue(), sort.path(sort.size() - 1).asText());
            matches.add(new Match(place, SourceFormat.document(hit.source())));
        }
        return new LookupResult(results.total(), rejections, matches, matches.size() < size);
    }
}
