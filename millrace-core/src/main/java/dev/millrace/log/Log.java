package dev.millrace.log;

import dev.millrace.failure.MillraceException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;

/**
 * The event log. It is safe for any number of threads.
 *
 * <p>An append returns once its events are durable. Whoever has read a position never later finds a new event at or
 * below it. An event whose id is in its stream already, with the same type and data, is a repeat and is not written
 * again.
 */
public interface Log {
    /**
     * Appends records or {@link NewEvent}s to one stream, all or none.
     *
     * @throws VersionConflictException if the stream is not as expected
     */
    default Appended append(String stream, Expected expected, Object... events) {
        return appendAll(List.of(Append.of(stream, expected, events))).results().get(0);
    }

    /** Appends as {@link #append} does, without waiting. One thread's appends are written in the order made. */
    default CompletableFuture<Appended> appendAsync(String stream, Expected expected, Object... events) {
        return appendAllAsync(List.of(Append.of(stream, expected, events)))
                .thenApply(all -> all.results().get(0));
    }

    /** Appends to several streams, all or nothing, in the order given. A stream may occur more than once. */
    AppendedAll appendAll(List<Append> appends);

    /** Appends as {@link #appendAll} does, without waiting. */
    CompletableFuture<AppendedAll> appendAllAsync(List<Append> appends);

    /** Reads a page of a stream. A stream that does not exist gives an empty page. */
    Page<Version> read(String stream, Range<Version> range);

    /**
     * Reads a page of the whole log.
     *
     * @throws MillraceException {@code unknown_position} if it goes forward from a position that is not this log's
     */
    Page<Position> readAll(Filter filter, Range<Position> range);

    Optional<Event> event(String stream, Version version);

    /** Returns a stream's newest event, or nothing if the stream does not exist. */
    Optional<Event> last(String stream);

    /** Returns the position of the newest event, or {@link Position#START} if there is none. */
    Position head();

    /**
     * Has the next event lie far above every position given out so far, by this log or another. Call it before copying
     * another log's events into this one: that log's positions are then refused here, rather than taken for other events'.
     */
    void skipPositions();

    /**
     * Subscribes to the matching events after a position.
     *
     * @throws MillraceException {@code unknown_position} if the position is not this log's; so does a later poll, if the
     *     log has lost an event that the subscription has passed
     */
    Subscription subscribe(Position after, Filter filter);

    /**
     * Publishes the matching events after a position, reading only on demand and at most one batch ahead. It never
     * completes. A failed read, or closing the log, ends it with an error; subscribe again after the last event seen.
     */
    Flow.Publisher<Event> publisher(Position after, Filter filter);
}
