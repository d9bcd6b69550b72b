package dev.millrace.log;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.event.PagedEvents;
import dev.millrace.internal.limit.Limits;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The event log. It is safe for any number of threads.
 *
 * <p>An append returns once its events are durable. Whoever has read a position never later finds a new event at or
 * below it. An event whose id is in its stream already, with the same type and data, is a repeat and is not written
 * again.
 */
public interface Log {
    /**
     * Appends records or {@link NewEvent}s, given singly or in lists, to one stream, all or none.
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
    default AppendedAll appendAll(List<Append> appends) {
        return appendAll(appends, List.of());
    }

    /** Appends if a condition holds, as {@link #appendAll(List, List)} does. */
    default Appended appendIf(AppendCondition condition, String stream, Object... events) {
        return appendAll(List.of(Append.of(stream, Expected.any(), events)), List.of(condition))
                .results()
                .get(0);
    }

    /**
     * Appends if all conditions hold. A repeat of a whole append succeeds whatever they say.
     *
     * @throws ConditionFailedException if an event matches a condition's query
     * @throws MillraceException {@code unknown_position} if a condition's position is not this log's
     */
    AppendedAll appendAll(List<Append> appends, List<AppendCondition> conditions);

    /** Appends as {@link #appendAll} does, without waiting. */
    default CompletableFuture<AppendedAll> appendAllAsync(List<Append> appends) {
        return appendAllAsync(appends, List.of());
    }

    /**
     * Appends as {@link #appendAll(List, List)} does, without waiting. If a condition has an item without tags, or takes long to check, later appends may be written first.
     */
    CompletableFuture<AppendedAll> appendAllAsync(List<Append> appends, List<AppendCondition> conditions);

    /** Reads the first 100 events that match a query. */
    default Matches query(Criteria query) {
        return query(query, Position.START, Limits.DEFAULT_PAGE_ITEMS);
    }

    /**
     * Reads a page of the events after a position that match a query, from an index.
     *
     * @throws MillraceException {@code unknown_position} if the position is not this log's
     */
    Matches query(Criteria query, Position after, int limit);

    /**
     * Returns all of a stream's events, oldest first. They are read page by page as they are asked for, and those appended
     * after the first has been returned are left out. The result need not be closed.
     */
    default Stream<Event> events(String stream) {
        return events(stream, Version.FIRST);
    }

    /** Returns a stream's events as {@link #events(String)} does, beginning with a version. */
    default Stream<Event> events(String stream, Version from) {
        return PagedEvents.from(this, from, range -> read(stream, range));
    }

    /** Returns the matching events of the whole log, as {@link #events(String)} does those of a stream. */
    default Stream<Event> events(Filter filter) {
        return events(filter, Position.START);
    }

    /** Returns the matching events after a position. Reading them fails with {@code unknown_position} if it is not this log's. */
    default Stream<Event> events(Filter filter, Position after) {
        return PagedEvents.from(this, after, range -> readAll(filter, range))
                .filter(event -> event.position().isAfter(after));
    }

    /** Reads one page of a stream, by default of 100 events. A stream that does not exist gives an empty page. */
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

    /**
     * Lists streams, in the order of their ids' UTF-8 bytes.
     *
     * @param prefix what their ids begin with; empty for any
     * @param containing what their ids hold anywhere, in any letter case; empty for anything. This reads all ids with the prefix until the page is full
     * @param cursor of the page before; null for the first
     */
    Streams streams(String prefix, String containing, @Nullable String cursor, int limit);

    /** Returns the position of the newest event, or {@link Position#START} if there is none. */
    Position head();

    /**
     * Puts the next event far above every position given out so far, by this log or another. Call it before copying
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
