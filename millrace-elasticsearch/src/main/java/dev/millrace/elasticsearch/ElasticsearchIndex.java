package dev.millrace.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.index.Hits;
import dev.millrace.index.Search;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.search.SearchRunner;
import dev.millrace.json.Json;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.IndexLookup;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.view.Revision;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A handle on one generation's index. */
record ElasticsearchIndex(IndexClient target, BulkWriter bulks, SourceFormat source, ServerLookup finder)
        implements SearchIndex {

    @Override
    public void write(List<Document> documents) {
        bulks.write(target, actions(documents));
    }

    @Override
    public Optional<Seen> history() {
        return HistoryWrite.read(target);
    }

    /** One shard takes a bulk's items in order, and syncs them together. */
    @Override
    public boolean canWriteWithHistory(List<Document> documents) {
        return BulkWriter.fitOne(documents) && target.topology().hasOneShard();
    }

    @Override
    public Optional<String> writeWithHistory(
            List<Document> documents, @Nullable String seenTag, Json value, boolean refresh) {
        boolean together = canWriteWithHistory(documents);
        var actions = new ArrayList<BulkAction>();
        if (together) {
            actions(documents).forEachRemaining(actions::add);
        } else {
            write(documents);
        }
        HistoryWrite history = HistoryWrite.of(seenTag, value);
        actions.add(history);
        BulkRequest.BulkOutcome outcome = bulks.deliver(target, actions, refresh && together);
        if (refresh && !(together && outcome.isAllWritten())) {
            refresh();
        }
        return history.tag(target, outcome.historyItem());
    }

    @Override
    public void refresh() {
        JsonNode shards =
                target.server().expect(target.call("POST", "/_refresh", null)).path("_shards");
        if (shards.path("failed").asInt() > 0 || shards.path("successful").asInt() == 0) {
            throw target.partial();
        }
    }

    @Override
    public IndexLayout layout() {
        return source.layout();
    }

    @Override
    public Hits<Json> search(Search search) {
        return SearchRunner.run(finder, layout(), search);
    }

    @Override
    public IndexLookup.LookupResult find(IndexLookup lookup) {
        return finder.apply(lookup);
    }

    @Override
    public long countRejections() {
        return target.search("", Map.of("query", QueryDsl.REJECTED, "size", 0, "track_total_hits", true))
                .total();
    }

    @Override
    public List<Rejection> rejections(String afterKey, int limit) {
        SearchResponse found = target.search(
                "",
                Map.of(
                        "query",
                        QueryDsl.REJECTED,
                        "size",
                        Math.min(limit, Limits.PAGE_ITEMS),
                        "sort",
                        QueryDsl.KEY,
                        "search_after",
                        List.of(afterKey)));
        return found.hits().stream().map(SourceFormat::rejection).toList();
    }

    @Override
    public void scan(PartitionSet partitions, Consumer<IndexedDocument> receiver) {
        new IndexScan(target, source).run(partitions, receiver);
    }

    @Override
    public boolean repair(String key, @Nullable Revision seen, @Nullable Document replacement) {
        return new KeyRepair(target, source, bulks, key).run(seen, replacement);
    }

    private Iterator<BulkAction> actions(List<Document> documents) {
        return documents.stream()
                .map(document -> DocumentWrite.of(document, ExternalVersions.first(document.revision()), source))
                .iterator();
    }
}
