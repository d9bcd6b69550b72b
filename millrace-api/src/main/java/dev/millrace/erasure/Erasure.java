package dev.millrace.erasure;

import dev.millrace.log.Position;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The receipt of an erasure. It holds nothing of the erased data, nor the tag that was named.
 *
 * @param position of the request. A read with this as {@code after}, of a view that is keyed by stream, no longer shows the data
 * @param events how many events it has erased. Those that were erased already do not count
 * @param streams the versions that it has erased in each stream
 * @param recordedUpTo the latest {@code recordedAt} of those events; null if there are none
 * @param waitingFor what has yet to happen before it is done
 */
public record Erasure(
        String id,
        Position position,
        State state,
        Instant requestedAt,
        long events,
        Map<String, List<Long>> streams,
        @Nullable Instant recordedUpTo,
        List<String> waitingFor) {

    /** How far an erasure is. */
    public enum State {
        /** No reader of the log, consumer or decision gets the events. Some views still show what was folded from them. */
        HIDDEN,
        /** Nothing that Millrace keeps, in any site, holds the data or anything folded from it. */
        DONE
    }
}
