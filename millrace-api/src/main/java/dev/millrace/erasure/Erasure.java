package dev.millrace.erasure;

import dev.millrace.failure.Code;
import dev.millrace.internal.event.TagDigests;
import dev.millrace.log.Position;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The receipt of an erasure. It holds nothing of the erased data, nor the tag that was named in the clear.
 *
 * @param position of the request. A read with this as {@code after}, of a view that is keyed by stream, no longer shows the data
 * @param events how many events it has erased. Those that were erased already do not count
 * @param streams the versions that it has erased in each stream
 * @param recordedUpTo the latest {@code recordedAt} of those events; null if there are none
 * @param alsoExpired empty unless retention may have deleted events that it would have covered
 * @param sources those whose rows' earlier states it clears, and whose views it has rebuilt; empty unless a source's stream was named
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
        List<Expired> alsoExpired,
        List<String> sources,
        List<String> waitingFor) {

    /**
     * Stands for events that the erasure would have covered, had retention not deleted them. Their versions are no longer known, and
     * an older backup, or whatever a consumer has copied, may still hold them.
     *
     * @param stream whose earlier events are all meant; null if a tag was named
     * @param tagDigest the tag up to its first colon, a salt and a hash of the whole tag; null if a stream was named
     * @param recordedUpTo none of the events was recorded later
     */
    public record Expired(@Nullable String stream, @Nullable String tagDigest, Instant recordedUpTo) {
        public Expired {
            if ((stream == null) == (tagDigest == null) || (tagDigest != null && !TagDigests.isDigest(tagDigest))) {
                throw Code.INVALID_INPUT.failure(
                        "what a receipt lists as alsoExpired has been changed; give it as it was");
            }
        }

        /** Returns whether this is the tag that was named. */
        public boolean isOfTag(String tag) {
            return tagDigest != null && tagDigest.equals(TagDigests.of(TagDigests.saltOf(tagDigest), tag));
        }
    }

    /** How far an erasure is. */
    public enum State {
        /** No reader of the log, consumer or decision gets the events. Some views still show what was folded from them. */
        HIDDEN,
        /** Nothing that Millrace keeps, in any site, holds the data or anything folded from it. */
        DONE
    }
}
