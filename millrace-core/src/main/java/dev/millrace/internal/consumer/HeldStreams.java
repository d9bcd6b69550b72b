package dev.millrace.internal.consumer;

import dev.millrace.cluster.PartitionSet;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a consumer owes in the streams that it holds back.
 *
 * @param oldest the hold whose failing event was recorded first
 */
record HeldStreams(long streams, long events, @Nullable Hold oldest) {
    /** A status stays quick however many streams are held, so it counts no further. */
    private static final int COUNTED_STREAMS = 20_000;

    static HeldStreams in(Holds holds) {
        return holds.all(PartitionSet.ALL)
                .limit(COUNTED_STREAMS)
                .map(hold -> new HeldStreams(1, hold.owed().count(), hold))
                .reduce(new HeldStreams(0, 0, null), HeldStreams::plus);
    }

    /** Returns how long ago the oldest event that is owed was recorded. */
    Duration age(Instant now) {
        return oldest == null || oldest.since().isAfter(now) ? Duration.ZERO : Duration.between(oldest.since(), now);
    }

    Optional<String> describe() {
        return Optional.ofNullable(oldest).map(hold -> {
            boolean isTag = hold.owed() instanceof Owed.OfTag;
            return (isTag ? "tag " : "stream ") + hold.name()
                    + (streams > 1 ? " and " + (streams - 1) + " more are" : " is") + " held back; at "
                    + (isTag
                            ? "event " + hold.version() + " of stream " + hold.stream()
                            : "its event " + hold.version())
                    + " " + hold.message();
        });
    }

    private HeldStreams plus(HeldStreams other) {
        boolean isOlder =
                oldest == null || (other.oldest != null && other.oldest.since().isBefore(oldest.since()));
        return new HeldStreams(streams + other.streams, events + other.events, isOlder ? other.oldest : oldest);
    }
}
