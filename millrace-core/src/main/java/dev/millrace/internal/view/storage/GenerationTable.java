package dev.millrace.internal.view.storage;

import static java.util.Objects.requireNonNull;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.document.DocumentStore;
import dev.millrace.document.DocumentTable;
import dev.millrace.document.HistoryRecord;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Lazy;
import dev.millrace.internal.follower.BatchMemory;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.view.Revision;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A generation's documents, and the history record that lies among them under a key that no event can have. */
public final class GenerationTable implements DocumentTable, HistoryRecord {
    private static final String HISTORY_KEY = "\u0002history";
    private static final int PAGE_DOCUMENTS = 5_000;
    private static final int PAGE_BYTES = 4 << 20;

    private final DocumentStore store;
    private final String name;
    private volatile Lazy<DocumentTable> table;

    GenerationTable(DocumentStore store, String name) {
        this.store = store;
        this.name = name;
        this.table = open();
    }

    @Override
    public void get(Collection<String> keys, Consumer<Document> receiver) {
        table.get().get(keys, receiver);
    }

    @Override
    public void put(List<Document> documents) {
        table.get().put(documents);
    }

    @Override
    public List<Document> scan(PartitionSet partitions, @Nullable String afterKey, int maxDocuments, int maxBytes) {
        List<Document> page = table.get().scan(partitions, afterKey, maxDocuments, maxBytes);
        List<Document> documents =
                page.stream().filter(each -> !each.key().equals(HISTORY_KEY)).toList();
        return documents.isEmpty() && !page.isEmpty()
                ? scan(partitions, HISTORY_KEY, maxDocuments, maxBytes)
                : documents;
    }

    @Override
    public List<Document> scan(int partition, String afterKey, int maxDocuments, int maxBytes) {
        List<Document> page = table.get().scan(partition, afterKey, maxDocuments, maxBytes);
        List<Document> documents =
                page.stream().filter(each -> !each.key().equals(HISTORY_KEY)).toList();
        return documents.isEmpty() && !page.isEmpty()
                ? scan(partition, HISTORY_KEY, maxDocuments, maxBytes)
                : documents;
    }

    @Override
    public boolean replace(String key, @Nullable Revision seen, @Nullable Document replacement) {
        return table.get().replace(key, seen, replacement);
    }

    @Override
    public Optional<Seen> history() {
        List<Seen> found = new ArrayList<>(1);
        try {
            get(
                    List.of(HISTORY_KEY),
                    record -> found.add(new Seen(record.revision().toString(), record.memo())));
        } catch (MillraceException e) {
            // A restore may have taken the table away. Opening it again makes an empty one, which then shows as lost.
            table = open();
            throw e;
        }
        return found.stream().findFirst();
    }

    /** The revision is the tag. It is random, since a count would repeat itself after the table was put back. */
    @Override
    public Optional<String> writeHistory(@Nullable String seenTag, Json value) {
        var tag = new Revision(ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE));
        boolean isWritten = replace(
                HISTORY_KEY,
                seenTag == null ? null : new Revision(Long.parseLong(seenTag)),
                new Document(HISTORY_KEY, tag, Position.START, Document.State.DELETED, Json.NULL, value));
        return isWritten ? Optional.of(tag.toString()) : Optional.empty();
    }

    /** Reads some partitions a page at a time, each when it is asked for. */
    public Stream<List<Document>> pages(PartitionSet partitions) {
        return pages(null, key -> scan(partitions, key, PAGE_DOCUMENTS, BatchMemory.upTo(PAGE_BYTES)));
    }

    /** Reads one partition in the same way, in the order of the keys that follow a given one. */
    public Stream<List<Document>> pages(int partition, String afterKey) {
        return pages(
                afterKey, key -> scan(partition, requireNonNull(key), PAGE_DOCUMENTS, BatchMemory.upTo(PAGE_BYTES)));
    }

    private static Stream<List<Document>> pages(
            @Nullable String afterKey, Function<@Nullable String, List<Document>> pageAfter) {
        return Stream.iterate(
                pageAfter.apply(afterKey),
                page -> !page.isEmpty(),
                page -> pageAfter.apply(page.get(page.size() - 1).key()));
    }

    private Lazy<DocumentTable> open() {
        return new Lazy<>(() -> store.table(name));
    }
}
