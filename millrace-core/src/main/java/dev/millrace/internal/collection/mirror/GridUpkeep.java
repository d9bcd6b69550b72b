package dev.millrace.internal.collection.mirror;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.internal.task.Task;
import dev.millrace.spi.grid.Mark;
import dev.millrace.spi.grid.MarkChange;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Loads what the grid lacks, sweeps expired entries from the store, and keeps the grid's memory bounded. */
public final class GridUpkeep implements Task {
    private static final Duration REST = Duration.ofSeconds(1);
    private static final Duration TIDY_EVERY = Duration.ofMinutes(1);
    private static final int SWEEP_ENTRIES = 1_000;
    private static final int MOST_TOMBSTONES = 50_000;

    private final GridMirror mirror;
    private final CollectionTenant tenant;
    private final OptionalInt cacheSize;
    private final InstantSource clock;
    private final CollectionMeters meters;
    private final BooleanSupplier isFollowing;
    private final Runnable freeUnusedMaps;
    private @Nullable GridLoad load;
    private Instant tidiedAt;

    /** Only the member that {@code isFollowing} the feed loads and sweeps. */
    public GridUpkeep(
            GridMirror mirror,
            CollectionTenant tenant,
            OptionalInt cacheSize,
            InstantSource clock,
            CollectionMeters meters,
            BooleanSupplier isFollowing,
            Runnable freeUnusedMaps) {
        this.mirror = mirror;
        this.tenant = tenant;
        this.cacheSize = cacheSize;
        this.clock = clock;
        this.meters = meters;
        this.isFollowing = isFollowing;
        this.freeUnusedMaps = freeUnusedMaps;
        this.tidiedAt = clock.instant();
    }

    @Override
    public Duration step() {
        if (!isFollowing.getAsBoolean()) {
            load = null;
            tidy(false);
            return REST;
        }
        if (load == null) {
            load = beginLoad();
        }
        if (load != null) {
            load = load.advance() ? null : load;
            return Duration.ZERO;
        }
        tidy(cacheSize.isPresent()
                && mirror.map()
                        .census()
                        .filter(census -> census.documents() > cacheSize.getAsInt())
                        .isPresent());
        int swept = mirror.store().sweep(clock.instant(), SWEEP_ENTRIES);
        meters.expired().increment(swept);
        return tenant.measure() || swept == SWEEP_ENTRIES ? Duration.ZERO : REST;
    }

    private @Nullable GridLoad beginLoad() {
        PartitionSet unloaded = mirror.unloaded();
        if (unloaded.isEmpty() || !mirror.isAdmitted()) {
            return null;
        }
        var plant = new MarkChange.Plant(ThreadLocalRandom.current().nextLong());
        Map<Integer, Mark> planted = mirror.map().change(unloaded, partition -> plant);
        Tickets tickets = mirror.takeTickets(unloaded);
        meters.loads().increment(unloaded.size());
        if (cacheSize.isPresent()) {
            return new CacheLoad(mirror, tickets, cacheSize.getAsInt(), clock.instant());
        }
        return new FullLoad(
                mirror,
                tickets,
                unloaded.filter(partition ->
                        !isNew(planted.get(partition), tickets.marks().get(partition))));
    }

    /** A partition that had given out no ticket holds nothing from before this load. */
    private static boolean isNew(@Nullable Mark planted, @Nullable Mark ticketed) {
        return planted != null && ticketed != null && planted.ticket() == 0 && planted.token() == ticketed.token();
    }

    private void tidy(boolean isCacheOverfull) {
        Instant now = clock.instant();
        boolean isDue = Duration.between(tidiedAt, now).abs().compareTo(TIDY_EVERY) >= 0;
        if (isCacheOverfull || mirror.tombstones() > (isDue ? 0 : MOST_TOMBSTONES)) {
            mirror.purge(cacheSize.isPresent() ? cacheSize.getAsInt() : Long.MAX_VALUE);
        }
        if (isDue) {
            freeUnusedMaps.run();
            tidiedAt = now;
        }
    }
}
