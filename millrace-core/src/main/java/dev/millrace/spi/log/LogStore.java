package dev.millrace.spi.log;

import dev.millrace.failure.MillraceException;
import dev.millrace.log.Event;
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

    /** Keeps up to 5 MiB under a key, whole or not at all. It is a cache, and may be lost. */
    void saveSnapshot(String key, byte[] snapshot);

    /**
     * Makes later events lie above every position that any log has given out so far. A log that may have been put back to
     * an earlier state does this unasked. One whose positions never repeat need do nothing.
     */
    default void skipPositions() {}

    /** Releases the store. Later calls fail with {@code closed}. */
    @Override
    void close();
}
