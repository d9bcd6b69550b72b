package dev.millrace.spi.log;

import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Matches;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.task.Registration;
import java.util.List;
import java.util.function.Consumer;

/**
 * The reading half of a log's back end, with the index that reads keep up. It is all that followers need. It is safe for any number of threads.
 *
 * <p>Only durable events are ever visible, and they become visible in position order. Every call answers within a
 * bounded time or throws {@code unavailable}.
 */
public interface LogReader {
    /** Returns the random id that this log was given when it was created. */
    String id();

    /** Returns the position of the newest event that any process has appended, or {@link Position#START}. */
    Position head();

    /**
     * Reads the whole log from a position, which is inclusive and need not be an event's.
     *
     * @param maxBytes the read stops after the event that brings the sum of {@link Event#size} to this
     * @return at most {@code maxEvents}, perhaps fewer than there are; but at least two where the log and both limits
     *     allow, since a follower begins each read with an event that it has seen
     */
    List<Event> read(Position from, Direction direction, int maxEvents, int maxBytes);

    /** Reads one stream as {@link #read} reads the log. Backward from beyond the stream's end starts at its end. */
    List<Event> readStream(StreamId stream, Version from, Direction direction, int maxEvents, int maxBytes);

    /**
     * Returns, in the order of their UTF-8 bytes, the next ids of streams that begin with a prefix. The list may be cut short,
     * but is empty only at the end.
     *
     * @param after the last id of the page before; empty for the first page
     */
    List<StreamId> streams(String prefix, String after, int limit);

    /** Passes on the last event of each of some streams that exists, perhaps more than once. */
    default void lastEvents(List<StreamId> streams, Consumer<Event> found) {
        streams.forEach(stream -> readStream(stream, new Version(Long.MAX_VALUE), Direction.BACKWARD, 1, 1)
                .forEach(found));
    }

    /**
     * Reads from the index of tags, at one moment, the events that match any of some clauses, each of which has a tag. There may
     * be other events among them. Unless the result is at the end, its head is the last candidate's position.
     */
    Matches find(List<Clause> clauses, int maxEvents, int maxBytes);

    /** Returns the position up to which {@link #indexTypes} has got, at first {@link Position#START}. */
    Position typesIndexedThrough();

    /**
     * Enters the events that follow a position in the index, each under {@link Clause#tagOfType}, in one atomic step. It does
     * nothing unless that position is still {@link #typesIndexedThrough}, and the log still has the events.
     */
    void indexTypes(Position after, List<Event> events);

    /** Returns whether an event has exactly this position, or had it until it was {@linkplain LogStore#remove deleted}.
     * A yes may rest on what earlier calls have seen. */
    default boolean hasEventAt(Position position) {
        return read(position, Direction.BACKWARD, 1, 1).stream()
                .anyMatch(event -> event.position().equals(position));
    }

    /** Returns whether a position is the log's start or one of its events'. */
    default boolean has(Position position) {
        return position.equals(Position.START) || hasEventAt(position);
    }

    /**
     * Returns, without a call to a server, how often other calls have found the log to have lost events that this process
     * had seen, as in a failover. Whatever was checked against the log under a lower number must be checked again.
     */
    default long rewinds() {
        return 0;
    }

    /** Returns whether the log can lose events while this process runs, as one on a server can in a failover. */
    default boolean mayGoBack() {
        return true;
    }

    /**
     * Returns, without a call to a server, a number that changes with each event in one of {@link Removal#NOTICES}, and is 0
     * until the first. When any other call returns, this reflects all such events that the call could have seen.
     */
    long noticeMark();

    /** Counts the events after a position, cheaply. Above 10,000 the count may be an estimate, and it may include deleted ones. */
    long countAfter(Position position);

    /** Registers a quick listener, which is called soon after any process appends. It may also be called for no reason. */
    Registration onAppend(Runnable listener);
}
