package dev.millrace.internal.collection.mirror;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.failure.MillraceException;
import dev.millrace.spi.grid.Mark;
import dev.millrace.spi.grid.MarkChange;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Stops the grid from answering once the feed has been down for a while, so that reads go to the store.
 * Every member watches, since the follower may be the only one that cannot reach the store. While none can, the grid
 * goes on serving what it has.
 */
public final class OutageWatch {
    /** A feed that is back within this time may resume without a load. */
    private static final Duration GRACE = Duration.ofSeconds(10);

    private final GridMirror mirror;
    private final InstantSource clock;
    private FeedLease.@Nullable Outage watched;
    private Instant since = Instant.EPOCH;

    public OutageWatch(GridMirror mirror, InstantSource clock) {
        this.mirror = mirror;
        this.clock = clock;
    }

    /** Takes what the lease says now. */
    void observe(FeedLease.@Nullable Outage outage) {
        if (outage == null || watched == null || outage.id() != watched.id()) {
            watched = outage;
            since = clock.instant();
        } else if (Duration.between(since, clock.instant()).abs().compareTo(GRACE) >= 0
                && mirror.map().marks(PartitionSet.ALL).values().stream().anyMatch(Mark::loaded)
                && storeAnswers()) {
            var unload = new MarkChange.Unload(ThreadLocalRandom.current().nextLong());
            mirror.map().change(PartitionSet.ALL, partition -> unload);
        }
    }

    private boolean storeAnswers() {
        try {
            mirror.store().get("any key");
            return true;
        } catch (MillraceException down) {
            return false;
        }
    }
}
