package dev.millrace.testsupport;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Document;
import dev.millrace.document.DocumentTable;
import dev.millrace.document.PageBuilder;
import dev.millrace.spi.query.ValueOrder;
import dev.millrace.view.Revision;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

final class MemoryTable implements DocumentTable {
    private final NavigableMap<String, Document> documents =
            new ConcurrentSkipListMap<>(Comparator.comparingInt(Partitions::of).thenComparing(ValueOrder::compare));

    @Override
    public void get(Collection<String> keys, Consumer<Document> receiver) {
        keys.stream().map(documents::get).filter(Objects::nonNull).forEach(receiver);
    }

    @Override
    public synchronized void put(List<Document> batch) {
        for (Document document : batch) {
            documents.merge(
                    document.key(),
                    document,
                    (held, next) -> next.revision().supersedes(held.revision()) ? next : held);
        }
    }

    @Override
    public List<Document> scan(PartitionSet partitions, @Nullable String afterKey, int maxDocuments, int maxBytes) {
        var page = new PageBuilder<Document>(maxDocuments, maxBytes);
        (afterKey == null ? documents : documents.tailMap(afterKey, false))
                .values().stream()
                        .filter(document -> partitions.contains(document.partition()))
                        .takeWhile(document -> page.hasRoom())
                        .forEachOrdered(document -> page.add(document, document.size()));
        return page.items();
    }

    @Override
    public List<Document> scan(int partition, String afterKey, int maxDocuments, int maxBytes) {
        var page = new PageBuilder<Document>(maxDocuments, maxBytes);
        documents.values().stream()
                .filter(document ->
                        document.partition() == partition && ValueOrder.compare(document.key(), afterKey) > 0)
                .takeWhile(document -> page.hasRoom())
                .forEachOrdered(document -> page.add(document, document.size()));
        return page.items();
    }

    @Override
    public synchronized boolean replace(String key, @Nullable Revision seen, @Nullable Document replacement) {
        Document held = documents.get(key);
        boolean isAsSeen = Objects.equals(seen, held == null ? null : held.revision());
        if (isAsSeen) {
            documents.compute(key, (unusedKey, unusedDocument) -> replacement);
        }
        return isAsSeen;
    }

    synchronized List<Document> contents() {
        return List.copyOf(documents.values());
    }

    boolean isEmpty() {
        return documents.isEmpty();
    }

    synchronized void clear() {
        documents.clear();
    }
}
