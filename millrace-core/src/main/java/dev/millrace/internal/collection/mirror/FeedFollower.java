package dev.millrace.internal.collection.mirror;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.ChangeFeed;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.task.Task;
import dev.millrace.spi.grid.MarkChange;
import io.micrometer.core.instrument.Counter;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Follows a collection's change feed while this member holds the {@link FeedLease}, and reads each changed key again. It
 * does not skip this site's own writes: that second read heals a writer's crash between store and grid. Two followers
 * at once only repeat each other's work.
 */
public final class FeedFollower implements Task, AutoCloseable {
    private static final Duration REST = Duration.ofSeconds(1);

    private final GridMirror mirror;
    private final FeedLease lease;
    private final OutageWatch outages;
    private final Counter changedKeys;
    private final Runnable wakeSelf;
    private final Runnable wakeUpkeep;
    private @Nullable ChangeFeed feed;
    private ChangeFeed.@Nullable Changes unapplied;
    private volatile boolean isFollowing;

    public FeedFollower(
            GridMirror mirror,
            FeedLease lease,
            OutageWatch outages,
            Counter changedKeys,
            Runnable wakeSelf,
            Runnable wakeUpkeep) {
        this.mirror = mirror;
        this.lease = lease;
        this.outages = outages;
        this.changedKeys = changedKeys;
        this.wakeSelf = wakeSelf;
        this.wakeUpkeep = wakeUpkeep;
    }

    /** Returns whether this member has the feed open, so that a load that begins now misses nothing. */
    public boolean isFollowing() {
        return isFollowing;
    }

    @Override
    public Duration step() {
        if (feed == null) {
            Optional<FeedLease.Terms> claimed = lease.claim();
            outages.observe(lease.outage().orElse(null));
            if (claimed.isEmpty()) {
                return REST;
            }
            feed = reporting(() -> mirror.store().changes(claimed.get().token(), wakeSelf));
        }
        if (unapplied == null) {
            unapplied = reporting(feed::poll);
        }
        if (!apply(unapplied)) {
            close();
            return Duration.ZERO;
        }
        if (!isFollowing || unapplied.historyLost()) {
            isFollowing = true;
            wakeUpkeep.run();
        }
        unapplied = null;
        return REST;
    }

    private <T> T reporting(Supplier<T> useOfFeed) {
        try {
            return useOfFeed.get();
        } catch (RuntimeException e) {
            close();
            lease.report(e instanceof MillraceException known ? known.getMessage() : e.toString());
            throw e;
        }
    }

    /** Says whether the lease is still held. */
    private boolean apply(ChangeFeed.Changes changes) {
        if (changes.historyLost()) {
            if (!lease.renew(null)) {
                return false;
            }
            var unload = new MarkChange.Unload(ThreadLocalRandom.current().nextLong());
            mirror.map().change(PartitionSet.ALL, partition -> unload);
        }
        refresh(changes.keys());
        changedKeys.increment(changes.keys().size());
        return lease.renew(changes.token());
    }

    /** The feed stays open, so that the same keys are tried again. */
    private void refresh(Set<String> keys) {
        try {
            mirror.refresh(keys);
        } catch (MillraceException e) {
            lease.report(e.getMessage());
            throw e;
        }
    }

    @Override
    public void close() {
        ChangeFeed open = feed;
        isFollowing = false;
        unapplied = null;
        feed = null;
        if (open != null) {
            open.close();
        }
    }
}
