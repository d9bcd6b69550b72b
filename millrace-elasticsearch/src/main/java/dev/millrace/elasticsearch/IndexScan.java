package dev.millrace.elasticsearch;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Limits;
import dev.millrace.spi.search.SearchIndex.IndexedDocument;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Walks through an index. It scrolls through every id and fetches those of the chosen partitions, since only the id is
 * beyond another program's reach: any field that named a partition could be wrong or missing.
 */
record IndexScan(IndexClient target, SourceFormat source) {
    private static final String KEEP_ALIVE = "5m";
    private static final int FETCH_BYTES = 4 << 20;

    void run(PartitionSet partitions, Consumer<IndexedDocument> receiver) {
        SearchResponse page = target.search(
                "&scroll=" + KEEP_ALIVE,
                Map.of(
                        "size",
                        Limits.PAGE_ITEMS,
                        "sort",
                        "_doc",
                        "_source",
                        false,
                        "docvalue_fields",
                        List.of(SourceFormat.BYTES)));
        long unseen = page.total();
        try {
            while (true) {
                List<SearchResponse.SearchHit> chosen = page.hits().stream()
                        .filter(hit -> !hit.id().equals(HistoryWrite.ID))
                        .filter(hit -> partitions.contains(Partitions.of(hit.id())))
                        .toList();
                fetch(new SearchResponse(page.summary(), chosen.size(), chosen), receiver);
                unseen -= page.hits().size();
                if (unseen <= 0) {
                    return;
                }
                if (page.hits().isEmpty()) {
                    // A page was lost with its connection, and the repeated request got the next.
                    throw target.partial();
                }
                page = next(page);
            }
        } finally {
            release(page);
        }
    }

    private void fetch(SearchResponse ids, Consumer<IndexedDocument> receiver) {
        for (int from = 0, size; from < ids.hits().size(); from += size) {
            size = ids.filling(from, FETCH_BYTES);
            List<String> keys = ids.hits().subList(from, from + size).stream()
                    .map(SearchResponse.SearchHit::id)
                    .toList();
            SearchResponse found = target.search(
                    "",
                    Map.of(
                            "query",
                            Map.of("ids", Map.of("values", keys)),
                            "size",
                            size,
                            "sort",
                            "_doc",
                            "version",
                            true));
            for (SearchResponse.SearchHit hit : found.hits()) {
                receiver.accept(
                        source.copy(hit.id(), hit.facts().path("_version").asLong(), hit.source()));
            }
        }
    }

    private SearchResponse next(SearchResponse page) {
        ServerReply reply =
                target.server().call("POST", "/_search/scroll", Map.of("scroll", KEEP_ALIVE, "scroll_id", id(page)));
        if (!reply.isSuccess()) {
            throw target.refusal(reply);
        }
        return target.whole(reply);
    }

    private void release(SearchResponse page) {
        try {
            target.server().call("DELETE", "/_search/scroll", Map.of("scroll_id", id(page)));
        } catch (MillraceException unreachable) {
            // The server lets it go by itself in time.
        }
    }

    private static String id(SearchResponse page) {
        return page.summary().path("_scroll_id").asText();
    }
}
