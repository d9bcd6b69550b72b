package dev.millrace.view;

import java.util.Optional;

/** Reads a view's documents by key. It is immutable and safe for any number of threads. */
public interface DocumentReader<T> {
    /**
     * Returns a key's document, or nothing if there is none or it was deleted.
     *
     * @throws DocumentParkedException if the key's fold failed
     */
    default Optional<T> get(String key) {
        return getVersioned(key).map(Versioned::document);
    }

    /** Returns what {@link #get} does, with its revision and position. */
    Optional<Versioned<T>> getVersioned(String key);
}
