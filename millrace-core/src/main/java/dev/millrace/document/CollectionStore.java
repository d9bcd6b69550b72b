package dev.millrace.document;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one collection, which all sites of a deployment share. It is safe for any number of threads and
 * processes. Reads see every acknowledged write, and writes are durable when they return. An entry that has expired is
 * an entry like any other until it is {@linkplain #sweep swept}.
 */
public interface CollectionStore {
    /**
     * Passes on those of the entries that exist, each once, in any order. Memory stays bounded however many large
     * entries are asked for.
     */
    void get(Collection<String> keys, Consumer<StoredEntry> receiver);

    default Optional<StoredEntry> get(String key) {
        var found = new ArrayList<StoredEntry>(1);
        get(List.of(key), found::add);
        return found.stream().findFirst();
    }

    /** Writes entries, not necessarily atomically together, and returns their new tags in order. Keys are distinct. */
    List<String> put(List<NewEntry> entries);

    /**
     * Writes an entry if, in that same step, its key is as it was seen.
     *
     * @param seenTag the tag that the key must hold; null if it must be absent
     * @return the new tag, or nothing if the key was not as seen
     */
    Optional<String> putIf(NewEntry entry, @Nullable String seenTag);

    /** Removes an entry if it is there. */
    void delete(String key);

    /** Removes an entry if, in that same step, it has the tag, and says whether it had. */
    boolean deleteIf(String key, String seenTag);

    /**
     * Reads entries in a fixed order. An entry that is there throughout a scan is on exactly one of its pages.
     *
     * @param cursor from the page before, or null for the first page
     * @param maxBytes the page ends after the entry that brings the sum of the documents' sizes to this
     */
    Slice scan(@Nullable String cursor, int maxEntries, int maxBytes);

    /** Returns the keys of the entries that were written last and have not expired, the newest first. */
    List<String> newest(int count, Instant now);

    /** Removes up to {@code limit} entries that, in the same step, have expired, and returns how many it found. */
    int sweep(Instant now, int limit);

    /**
     * Begins to follow the changes that any writer makes.
     *
     * @param token from {@link ChangeFeed.Changes}, to go on from there; null to begin now
     * @param wake called, from any thread, when {@link ChangeFeed#poll} should be called again
     */
    ChangeFeed changes(@Nullable String token, Runnable wake);

    /**
     * A page of a scan.
     *
     * @param cursor for the next page, which may turn out empty; null at the end
     */
    record Slice(List<StoredEntry> entries, @Nullable String cursor) {}
}
