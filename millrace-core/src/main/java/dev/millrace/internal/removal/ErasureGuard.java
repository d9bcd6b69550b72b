package dev.millrace.internal.removal;

import dev.millrace.log.StreamId;
import java.util.Set;

/** What the sources have to say about an erasure. */
@FunctionalInterface
public interface ErasureGuard {
    /** Throws if a stream's events must not be erased. */
    void checkErasable(StreamId stream);

    /**
     * Returns the prefixes of the streams whose earlier events may hold a copy of a stream's data, once later events have
     * replaced those. Each has a rule that keeps only the last event.
     */
    default Set<String> awaitIncluders(StreamId stream) {
        return Set.of();
    }
}
