package dev.millrace.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.limit.Limits;
import dev.millrace.spi.search.Counting;
import dev.millrace.spi.search.Counting.TermCount;
import dev.millrace.spi.search.IndexLookup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Has the server count among a lookup's matches, by aggregations in the lookup's own request. */
record ServerCounts(IndexClient target, QueryDsl dsl, IndexLookup lookup) {
    private static final String SUBSETS = "subsets";
    private static final String TERMS = "terms";

    Map<String, Object> aggregations() {
        Counting wanted = lookup.counting();
        var aggregations = new HashMap<String, Object>();
        if (!wanted.subsets().isEmpty()) {
            List<Object> filters = wanted.subsets().stream()
                    .map(each -> dsl.query(each.text(), each.filter()))
                    .toList();
            aggregations.put(SUBSETS, Map.of("filters", Map.of("filters", filters)));
        }
        for (String slot : wanted.slots()) {
            aggregations.put(
                    slot,
                    Map.of(
                            TERMS,
                            Map.of(
                                    "field",
                                    dsl.fields().nameOf(slot),
                                    "size",
                                    wanted.terms(),
                                    "shard_size",
                                    4 * wanted.terms() + 100)));
        }
        return aggregations;
    }

    Counting.Counted read(SearchResponse response) {
        return new Counting.Counted(
                response.aggregation(SUBSETS)
                        .path("buckets")
                        .valueStream()
                        .map(bucket -> bucket.path("doc_count").asLong())
                        .toList(),
                lookup.counting().slots().stream()
                        .map(slot -> mostFrequent(slot, response.aggregation(slot)))
                        .toList());
    }

    /** Each shard names only its own most frequent terms. If one has left any out, only going through all of them is exact. */
    private List<TermCount> mostFrequent(String slot, JsonNode counted) {
        var top = new Counting.TopTerms(lookup.counting().terms());
        if (counted.path("doc_count_error_upper_bound").asLong() == 0) {
            counted.path("buckets")
                    .forEach(bucket -> top.offer(
                            bucket.path("key").asText(),
                            bucket.path("doc_count").asLong()));
            return top.list();
        }
        Map<String, Object> composite = new HashMap<>(Map.of(
                "size",
                Limits.PAGE_ITEMS,
                "sources",
                List.of(Map.of(TERMS, Map.of(TERMS, Map.of("field", dsl.fields().nameOf(slot)))))));
        Object query = dsl.query(lookup.text(), lookup.filter());
        while (true) {
            JsonNode page = target.search(
                            "",
                            Map.of(
                                    "query",
                                    query,
                                    "size",
                                    0,
                                    "track_total_hits",
                                    true,
                                    "aggs",
                                    Map.of(slot, Map.of("composite", composite))))
                    .aggregation(slot);
            page.path("buckets")
                    .forEach(bucket -> top.offer(
                            bucket.path("key").path(TERMS).asText(),
                            bucket.path("doc_count").asLong()));
            if (page.path("buckets").size() < Limits.PAGE_ITEMS) {
                return top.list();
            }
            ReadScope.current().check();
            composite.put("after", page.path("after_key"));
        }
    }
}
