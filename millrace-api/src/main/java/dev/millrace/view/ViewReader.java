package dev.millrace.view;

import dev.millrace.index.Hits;
import dev.millrace.log.Position;
import dev.millrace.query.Documents;
import dev.millrace.query.Query;
import java.util.Optional;

/**
 * Reads a view's live generation. It is immutable and safe for any number of threads. A query or search sees every
 * document or fails with {@code not_caught_up}.
 */
public interface ViewReader<T> {
    /** Returns a reader whose answers are at least this fresh. */
    ViewReader<T> after(After freshness);

    /** Returns a reader whose answers reflect every event up to a position, waiting up to 5 seconds for that. */
    default ViewReader<T> after(Position position) {
        return after(After.of(position));
    }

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

    /** Filters and orders the documents in the grid. */
    Documents<T> query(Query query);

    /** Searches for words, "phrases" and field:value, all of which must match. Any text is valid. */
    default Hits<T> search(String text) {
        return search(text, Query.all());
    }

    /** Searches among the documents that a query chooses. */
    Hits<T> search(String text, Query query);
}
