package dev.millrace.lucene;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.index.Hits;
import dev.millrace.index.Search;
import dev.millrace.internal.search.SearchRunner;
import dev.millrace.json.Json;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.IndexLookup;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.view.Revision;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.lucene.document.IntPoint;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.StoredFields;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.IOFunction;
import org.jspecify.annotations.Nullable;

/** A handle on one index. Lucene takes whatever a {@link IndexLayout} gives it, so nothing is ever rejected. */
record LuceneIndex(LuceneStore store, String name, @Override IndexLayout layout) implements SearchIndex {

    @Override
    public void write(List<Document> documents) {
        commit((committed, writer) -> add(documents, committed, writer));
    }

    private void add(List<Document> documents, IndexSearcher committed, IndexWriter writer) throws IOException {
        Map<String, Revision> held = LuceneFields.revisions(
                committed, documents.stream().map(Document::key).toList());
        for (Document document : documents) {
            Revision revision = held.get(document.key());
            if (revision == null) {
                writer.addDocument(LuceneFields.of(document, layout));
            } else if (document.revision().supersedes(revision)) {
                writer.updateDocument(LuceneFields.id(document.key()), LuceneFields.of(document, layout));
            }
        }
    }

    @Override
    public Optional<Seen> history() {
        return read(CommitHistory::read);
    }

    @Override
    public boolean canWriteWithHistory(List<Document> documents) {
        return true;
    }

    @Override
    public Optional<String> writeWithHistory(
            List<Document> documents, @Nullable String seenTag, Json value, boolean refresh) {
        var next = new Seen(UUID.randomUUID().toString(), value);
        var wasAsSeen = new AtomicBoolean();
        commit((committed, writer) -> {
            add(documents, committed, writer);
            if (Objects.equals(CommitHistory.read(committed).map(Seen::tag).orElse(null), seenTag)) {
                CommitHistory.write(writer, next);
                wasAsSeen.set(true);
            }
        });
        return wasAsSeen.get() ? Optional.of(next.tag()) : Optional.empty();
    }

    @Override
    public void refresh() {
        // A write is visible by the time it returns.
        checkExists();
    }

    @Override
    public Hits<Json> search(Search search) {
        return read(searcher -> SearchRunner.run(new LuceneLookup(searcher), layout, search));
    }

    @Override
    public IndexLookup.LookupResult find(IndexLookup lookup) {
        return read(searcher -> new LuceneLookup(searcher).apply(lookup));
    }

    @Override
    public long countRejections() {
        checkExists();
        return 0;
    }

    @Override
    public List<Rejection> rejections(String afterKey, int limit) {
        checkExists();
        return List.of();
    }

    @Override
    public void scan(PartitionSet partitions, Consumer<IndexedDocument> receiver) {
        read(searcher -> {
            var chosen = searcher.createWeight(
                    searcher.rewrite(IntPoint.newSetQuery(
                            LuceneFields.PARTITION, partitions.stream().toArray())),
                    ScoreMode.COMPLETE_NO_SCORES,
                    1);
            for (LeafReaderContext leaf : searcher.getIndexReader().leaves()) {
                Scorer matches = chosen.scorer(leaf);
                DocIdSetIterator numbers = matches == null ? DocIdSetIterator.empty() : matches.iterator();
                StoredFields stored = leaf.reader().storedFields();
                Bits live = leaf.reader().getLiveDocs();
                while (numbers.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
                    if (live == null || live.get(numbers.docID())) {
                        receiver.accept(LuceneFields.copy(stored, numbers.docID()));
                    }
                }
            }
            return partitions;
        });
    }

    @Override
    public boolean repair(String key, @Nullable Revision seen, @Nullable Document replacement) {
        commit((committed, writer) -> {
            Revision held = LuceneFields.revisions(committed, List.of(key)).get(key);
            if (!Objects.equals(held, seen)) {
                return;
            }
            if (replacement == null) {
                writer.deleteDocuments(LuceneFields.id(key));
            } else {
                writer.updateDocument(LuceneFields.id(key), LuceneFields.of(replacement, layout));
            }
        });
        return true;
    }

    private void checkExists() {
        store.read(name, index -> index);
    }

    private <T> T read(IOFunction<IndexSearcher, T> reading) {
        return store.read(name, index -> index.read(reading));
    }

    private void commit(OpenIndex.IndexUpdate change) {
        store.change(name, index -> index.commit(change));
    }
}
