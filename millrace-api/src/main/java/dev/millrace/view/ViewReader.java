package dev.millrace.view;

import dev.millrace.index.Hits;
import dev.millrace.index.Search;
import dev.millrace.log.AsOf;
import dev.millrace.log.Position;
import dev.millrace.query.Documents;
import dev.millrace.query.Query;
import java.time.Instant;
import java.util.concurrent.Flow;

/**
 * Reads a view's live generation. It is immutable and safe for any number of threads. A query or search sees every
 * document or fails with {@code not_caught_up}.
 */
public interface ViewReader<T> extends DocumentReader<T> {
    /** Returns a reader whose answers are at least this fresh. */
    ViewReader<T> after(After freshness);

    /** Returns a reader whose answers reflect every event up to a position, waiting up to 5 seconds for that. */
    default ViewReader<T> after(Position position) {
        return after(After.of(position));
    }

    /**
     * Returns a reader of documents as they were. Each read folds the key's events up to then anew, with the live definition, so it
     * never waits for the view. That takes a scan of the log unless the view goes by stream, tags or types.
     *
     * <p>A read fails with {@code unknown_position} if the position is not this log's, and with {@code wrong_state} if this
     * member lacks the view's fold.
     */
    DocumentReader<T> asOf(AsOf moment);

    default DocumentReader<T> asOf(Position position) {
        return asOf(AsOf.position(position));
    }

    default DocumentReader<T> asOf(Instant time) {
        return asOf(AsOf.time(time));
    }

    /** Filters and orders the documents in the grid. */
    Documents<T> query(Query query);

    /** Searches for words, "phrases" and field:value, all of which must match unless the view has another mode. */
    default Hits<T> search(String text) {
        return search(Search.of(text));
    }

    /** Searches among the documents that a query chooses. */
    default Hits<T> search(String text, Query query) {
        return search(Search.of(text).among(query));
    }

    /** Searches in any mode, with facets and highlights. */
    Hits<T> search(Search search);

    /**
     * Follows a query: each subscriber gets the present page, and then each changed one. A page comes again when it turns
     * {@linkplain Live#stale stale}, and when it is current again. A subscriber that asks slowly skips states, and always gets the last.
     * It is called on Millrace's threads, and may block.
     *
     * <p>The first page is as fresh as this reader asks, and fails as {@link #query} would. From then on the subscription outlasts
     * switches and outages, and never completes. It ends with {@code not_found} if the view is dropped, {@code invalid_query} if a new
     * version cannot answer it, {@code query_timeout}, or {@code closed}.
     */
    Flow.Publisher<Live<Documents<T>>> live(Query query);

    /** Follows a search, as {@link #live(Query)} does a query. */
    Flow.Publisher<Live<Hits<T>>> live(Search search);
}
