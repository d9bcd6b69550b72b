package dev.millrace.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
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
 * leaves out the matches that are too large for a page of this size, and asks for the largest size. Only if there are any does it
 * take two more: one for the sizes, and one for as many documents as fit.
 */
record ServerLookup(IndexClient target, QueryDsl dsl) implements Function<IndexLookup, LookupResult> {

    @Override
    public LookupResult apply(IndexLookup lookup) {
        Object query = dsl.query(lookup.text(), lookup.filter());
        int fitting = lookup.withDocuments() ? Limits.PAGE_BYTES / lookup.size() : Integer.MAX_VALUE;
        Object large = Map.of("range", Map.of(SourceFormat.BYTES, Map.of("gt", fitting)));
        Map<String, Object> counts = new ServerCounts(target, dsl, lookup).aggregations();
        // These two are read off the matches as they pass. Each filter aggregation would be another search.
        var aggregations = new HashMap<>(counts);
        aggregations.put("largest", Map.of("max", Map.of("field", SourceFormat.BYTES)));
        aggregations.put("rejected", Map.of("value_count", Map.of("field", SourceFormat.STATE)));
        SearchResponse small = search(
                lookup,
                Map.of(
                        "query", QueryDsl.any(List.of(query, QueryDsl.REJECTED)),
                        "post_filter", QueryDsl.not(large, QueryDsl.REJECTED),
                        "_source", lookup.withDocuments(),
                        "aggs", aggregations));
        long rejections = small.aggregation("rejected").path("value").asLong();
        if (small.aggregation("largest").path("value").asLong() <= fitting) {
            return found(lookup, small, lookup.size(), rejections);
        }
        SearchResponse sizes = search(
                lookup, Map.of("query", query, "_source", false, "docvalue_fields", List.of(SourceFormat.BYTES)));
        int size = Math.min(lookup.size(), sizes.filling(0, Limits.PAGE_BYTES) + 1);
        return found(lookup, search(lookup, Map.of("query", query, "size", size, "aggs", counts)), size, rejections);
    }

    private SearchResponse search(IndexLookup lookup, Map<String, Object> particulars) {
        Map<String, Object> request = new HashMap<>(Map.of(
                "size",
                lookup.size(),
                "sort",
                dsl.sort(lookup.order()),
                "track_total_hits",
                true,
                "track_scores",
                lookup.hasWords()));
        SortPosition after = lookup.after();
        if (after != null) {
            var sorted =
                    new ArrayList<@Nullable Object>(lookup.order() == null ? List.of(after.score()) : after.terms());
            if (sorted.size() < dsl.sort(lookup.order()).size()) {
                sorted.add(after.key());
            }
            request.put("search_after", sorted);
        }
        request.putAll(particulars);
        // The same text goes to the same replicas, whose scores differ a little, so that its pages fit together.
        return target.search("", "millrace" + lookup.text().hashCode(), request);
    }

    private LookupResult found(IndexLookup lookup, SearchResponse results, int size, long rejections) {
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
            matches.add(new Match(place, lookup.withDocuments() ? SourceFormat.document(hit.source()) : Json.NULL));
        }
        return new LookupResult(
                results.total(),
                rejections,
                matches,
                matches.size() < size,
                new ServerCounts(target, dsl, lookup).read(results));
    }
}
