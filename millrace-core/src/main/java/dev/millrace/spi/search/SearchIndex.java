package dev.millrace.spi.search;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.document.HistoryRecord;
import dev.millrace.index.Hits;
import dev.millrace.index.Search;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.query.Query;
import dev.millrace.view.Revision;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The search index of one generation. It is safe for any number of threads and processes. Its {@link HistoryRecord} is
 * no document: it needs no refresh, and shows in no search, count or scan.
 */
public interface SearchIndex extends HistoryRecord {
    /**
     * Writes each document unless the index holds that revision or a higher one, and returns once all are durable. Keys
     * are distinct. One that is deleted or parked becomes a tombstone. So does one that the index rejects, which keeps
     * the reason until a later revision replaces it.
     */
    void write(List<Document> documents);

    /** Makes every write that has returned, in any process, visible. Without it that takes up to a second or so. */
    void refresh();

    /** Does a {@link #write}, perhaps of nothing, and a {@link #refresh}. A back end may do both in one request. */
    default void writeAndRefresh(List<Document> documents) {
        if (!documents.isEmpty()) {
            write(documents);
        }
        refresh();
    }

    /** Returns, cheaply, whether {@link #writeWithHistory} makes these documents and the record durable in one step. */
    boolean canWriteWithHistory(List<Document> documents);

    /**
     * Does a {@link #write}, perhaps of nothing, and a {@link #writeHistory}. The documents are written whether or not the
     * record is as seen. Where the two cannot be one step, the record comes last.
     *
     * @param refresh whether to do a {@link #refresh} too
     * @return the new tag, or nothing if the record was not as seen
     */
    Optional<String> writeWithHistory(List<Document> documents, @Nullable String seenTag, Json value, boolean refresh);

    @Override
    default Optional<String> writeHistory(@Nullable String seenTag, Json value) {
        return writeWithHistory(List.of(), seenTag, value, false);
    }

    /** Returns the layout of the definition that it was opened with. */
    IndexLayout layout();

    /**
     * Searches all documents or fails; it never answers from a part of the index.
     *
     * @return a page whose {@code problems} is the number of rejected documents
     */
    Hits<Json> search(Search search);

    default Hits<Json> search(String text, Query query) {
        return search(Search.of(text).among(query));
    }

    /** Answers one lookup, from all documents or not at all. */
    IndexLookup.LookupResult find(IndexLookup lookup);

    long countRejections();

    /** Returns some of the rejected documents, in order of key. */
    default List<Rejection> rejections(int limit) {
        return rejections("", limit);
    }

    /** Returns the rejected documents whose keys follow one, which is empty for the first. */
    List<Rejection> rejections(String afterKey, int limit);

    /**
     * Passes on all that some partitions hold as of the last refresh, in any order and bounded memory: tombstones too,
     * and whatever other programs have added or changed.
     */
    void scan(PartitionSet partitions, Consumer<IndexedDocument> receiver);

    /**
     * Repairs a key whatever the order of the revisions, if it is still as it was seen.
     *
     * @param seen the revision that a scan gave for the key; null if it gave nothing
     * @param replacement null to remove the key outright
     * @return false if the index cannot do this, so that only a new index can fix the key
     */
    boolean repair(String key, @Nullable Revision seen, @Nullable Document replacement);

    /** A document that the index would not take. */
    record Rejection(String key, Position position, String reason) {}

    /**
     * What the index holds for a key.
     *
     * @param body the document as a search would return it; JSON's null for a tombstone
     * @param rejected whether it is the tombstone of a rejected document
     * @param tampered whether the index can tell by itself that another program wrote it
     */
    record IndexedDocument(String key, Revision revision, Json body, boolean rejected, boolean tampered) {}
}
