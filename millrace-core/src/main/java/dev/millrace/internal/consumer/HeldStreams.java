package dev.millrace.internal.consumer;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.document.DocumentTable;
import dev.millrace.internal.limit.Limits;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a consumer owes in the streams that it holds back.
 *
 * @param oldest the hold whose failing event was recorded first
 */
record HeldStreams(long streams, long events, @Nullable StreamHold oldest) {
    /** A status stays quick however many streams are held, so it counts no further. */
    private static final int COUNTED_STREAMS = 20_000;

    static HeldStreams in(DocumentTable holds) {
        var held = new HeldStreams(0, 0, null);
        for (String afterKey = null; held.streams < COUNTED_STREAMS; ) {
            List<Document> page = holds.scan(PartitionSet.ALL, afterKey, Limits.PAGE_ITEMS, Limits.APPEND_BYTES);
            if (page.isEmpty()) {
                break;
            }
            for (Document document : page) {
                held = held.plus(StreamHold.of(document));
                afterKey = document.key();
            }
        }
        return held;
    }

    /** Returns how long ago the oldest event that is owed was recorded. */
    Duration age(Instant now) {
        return oldest == null || since(oldest).isAfter(now) ? Duration.ZERO : Duration.between(since(oldest), now);
    }

    Optional<String> describe() {
        return Optional.ofNullable(oldest)
                .map(hold -> "stream " + hold.stream() + (streams > 1 ? " and " + (streams - 1) + " more are" : " is")
                        + " held back; at its event " + hold.from() + " " + hold.message());
    }

    private HeldStreams plus(StreamHold hold) {
        return new HeldStreams(
                streams + 1,
                events + hold.owed(),
                oldest == null || since(hold).isBefore(since(oldest)) ? hold : oldest);
    }

    private static Instant since(StreamHold hold) {
        return Objects.requireNonNullElse(hold.since(), hold.retryAt());
    }
}
