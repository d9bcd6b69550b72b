package dev.millrace.spi.log;

import dev.millrace.document.Catalog;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Limits;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A log's back end. It only stores: the engine decides what is a repeat or a conflict, and states what it assumed
 * as the conditions of a {@link Batch}. An append that is neither therefore costs one call.
 *
 * <p>{@link #write} and {@link #inspect} are called by one thread at a time, though other processes may write too.
 */
public interface LogStore extends LogReader, AutoCloseable {
    /**
     * Stores a whole batch durably and in order, if each of its streams {@linkplain Batch.Guard#admits admits} it, none holds the id
     * of an entry, and all that must be {@linkplain Batch#absent absent} is. Checking, storing and indexing the tags are one atomic step.
     *
     * <p>A store that cannot tell whether it has committed may try again, if it then checks the fresh ids too.
     *
     * @return the place of each entry; nothing if a condition did not hold, and then nothing was stored
     * @throws MillraceException {@code unavailable} if the outcome is unknown
     */
    Optional<List<Place>> write(Batch batch);

    /**
     * Looks at some streams as they all were at one moment during the call.
     *
     * @param ids the event ids to look for, by stream
     * @param found is given each event that has one of them, perhaps more than once
     * @return the last version of each of those streams that exists
     */
    Map<StreamId, Version> inspect(Map<StreamId, Set<String>> ids, Consumer<Event> found);

    /** Returns what was last saved under a key of up to 1,024 bytes. */
    Optional<byte[]> readSnapshot(String key);

    /** Keeps up to 5 MiB under a key, whole or not at all, if the {@link #noticeMark} is still as given. It is a cache, and may be lost. */
    void saveSnapshot(String key, byte[] snapshot, long noticeMark);

    void dropSnapshots();

    /** Returns small records that all processes and sites share, and that go back with the log. */
    Catalog records();

    /** Passes on the events of some streams that lie below a version, each stream's oldest first. Some may come again from its start. */
    default void readBelow(Map<StreamId, Version> ends, Consumer<Event> found) {
        ends.forEach((stream, end) -> {
            Version from = Version.FIRST;
            for (int wanted = 4; from.value() < end.value(); wanted = Math.min(4 * wanted, Limits.PAGE_ITEMS)) {
                List<Event> events = readStream(stream, from, Direction.FORWARD, wanted, Limits.APPEND_BYTES);
                events.stream()
                        .filter(event -> event.version().value() < end.value())
                        .forEach(found);
                from = events.isEmpty()
                        ? end
                        : events.get(events.size() - 1).version().next();
            }
        });
    }

    /**
     * Removes up to 1,000 events in one atomic step. One that is no longer there is left out. No stream's last event is ever deleted.
     *
     * @param fence the position that the last event of {@link Removal#FENCE} must have, in that same step
     * @return false, having changed nothing, if it has another
     */
    boolean remove(Position fence, List<Removal> removals);

    /** Rewrites the files of an embedded store, so that they keep no byte of what has been removed. */
    default void compact() {}

    /**
     * Makes later events lie above every position that any log has given out so far. A log that may have been put back to
     * an earlier state does this unasked. One whose positions never repeat need do nothing.
     */
    default void skipPositions() {}

    /** Releases the store. Later calls fail with {@code closed}. */
    @Override
    void close();
}
