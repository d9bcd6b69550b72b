package dev.millrace.collection;

import dev.millrace.failure.MillraceException;
import dev.millrace.query.Documents;
import dev.millrace.query.Query;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes one collection. It is safe for any number of threads.
 *
 * <p>A write is durable in the store when it returns, and the next get or query on any member of this site sees it. Other
 * sites see it a moment later. A write that throws {@code unavailable} may or may not have happened.
 *
 * <p>A key is 1 to 512 bytes without control characters. A document is a JSON object of up to 4 MiB that BSON can hold
 * exactly, whatever the back end. Anything else is {@code invalid_input} or {@code too_large}, and writes nothing.
 *
 * @param <T> the type of the documents
 */
public interface DocumentCollection<T> {
    /** Reads a key from the grid; on a miss, or while the grid loads, from the store. */
    Optional<Entry<T>> get(String key);

    /** Reads a key from the store, which has every acknowledged write of every site and program. */
    Optional<Entry<T>> getFresh(String key);

    /** Writes a document with the collection's default expiry. */
    default Entry<T> put(String key, T document) {
        return put(Put.of(key, document));
    }

    /** Writes a document, whatever the key holds. */
    Entry<T> put(Put<T> put);

    /**
     * Writes a document if a condition holds, in one step.
     *
     * @throws PreconditionFailedException with the current entry, if it does not hold
     */
    Entry<T> put(Put<T> put, Precondition condition);

    /**
     * Writes 1 to 1,000 documents of together up to 4 MiB. All are checked first, but they are not written atomically:
     * after {@code unavailable}, repeat the call. Of several with one key, the last counts.
     */
    void putAll(List<Put<T>> puts);

    /** Removes an entry if it is there. */
    void delete(String key);

    /**
     * Removes an entry if a condition holds, in one step.
     *
     * @throws PreconditionFailedException with the current entry, if it does not hold
     */
    void delete(String key, Precondition condition);

    /**
     * Finds documents in the grid.
     *
     * @throws MillraceException {@code invalid_query} if the grid holds only a {@linkplain CollectionDefinition#cache
     *     part}; {@code not_caught_up} if it is still loading after five seconds
     */
    Documents<T> query(Query query);

    /**
     * Reads a page of the store itself, for export and backup. An entry that is there throughout a scan is on exactly
     * one of its pages.
     *
     * @param cursor from the page before; null for the first page
     * @param limit 1 to 4,096
     */
    Entries<T> scan(@Nullable String cursor, int limit);
}
