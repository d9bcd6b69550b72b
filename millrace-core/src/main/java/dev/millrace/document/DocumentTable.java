package dev.millrace.document;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.view.Revision;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The documents of one generation. It is safe for any number of threads and processes. */
public interface DocumentTable {
    /**
     * Passes on those of the documents that exist, tombstones too, in any order. Memory stays bounded however many
     * large documents are asked for. The receiver may call the store.
     */
    void get(Collection<String> keys, Consumer<Document> receiver);

    /**
     * Writes each document unless the table holds that revision or a higher one. Keys are distinct. The writes need not
     * be atomic together, but no later write to the store's {@link Catalog} may outlive them in a crash.
     */
    void put(List<Document> documents);

    /**
     * Reads some partitions' documents, tombstones too, in order of partition and then in a fixed order of keys.
     *
     * @param afterKey the last key of the page before, or null for the first page
     * @param maxBytes the page ends after the document that brings the sum of {@link Document#size} to this
     * @return at most {@code maxDocuments}, perhaps fewer than there are; empty only at the end
     */
    List<Document> scan(PartitionSet partitions, @Nullable String afterKey, int maxDocuments, int maxBytes);

    /**
     * Reads one partition's documents, tombstones too, in the order of their keys' code points. The page is bounded as in
     * the scan of several partitions, and is empty only at the end.
     *
     * @param afterKey any key, of any partition, which the page's keys follow; empty to begin with the first
     */
    List<Document> scan(int partition, String afterKey, int maxDocuments, int maxBytes);

    /**
     * Repairs a key whatever the order of the revisions, if it is still as it was seen. It is as durable as a {@link #put}.
     *
     * @param seen the revision that the key must hold; null if it must be absent
     * @param replacement null to remove the key outright
     * @return whether the key was as seen
     */
    boolean replace(String key, @Nullable Revision seen, @Nullable Document replacement);
}
