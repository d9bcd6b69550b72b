package dev.millrace.internal.view.operate;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.internal.grid.GridTenant;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.ViewCatalog;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.internal.view.storage.ViewStorage;
import dev.millrace.internal.view.write.FollowerSupervisor;
import dev.millrace.log.Position;
import dev.millrace.query.Cache;
import dev.millrace.view.Part;
import java.util.function.BooleanSupplier;

/** A generation that wants to be in the grid, and gets a search index for its indexed fields when it cannot be. */
public record GenerationTenant(
        ViewEntry entry, Generation generation, ViewStorage storage, ViewCatalog catalog, FollowerSupervisor followers)
        implements GridTenant {

    @Override
    public String map() {
        return generation.grid();
    }

    @Override
    public String label() {
        return (generation.equals(entry.live()) ? "View " : "Generation " + generation.number() + " of view ")
                + generation.outline().name();
    }

    @Override
    public Rank rank() {
        return isBuild() ? Rank.BUILD : Rank.of(generation.outline().cache());
    }

    /** A build is taken to become as large as what it replaces. */
    @Override
    public long expectedBytes() {
        return isBuild() ? Math.max(bytesOf(generation), bytesOf(entry.requireLive())) : bytesOf(generation);
    }

    @Override
    public BooleanSupplier watchMeasure() {
        Position head = storage.stores().log().head();
        return () -> storage.of(generation).documents().checkpoints().read().covers(PartitionSet.ALL, head)
                || catalog.cached(entry.name()).pace(Part.GRID).paused();
    }

    @Override
    public void hasUnloaded() {
        followers.review(entry.name());
    }

    /** A build that only has no room beside the live generation will have that one's. */
    @Override
    public void lacksRoom() {
        boolean staysOut = !isBuild()
                || generation.outline().cache() == Cache.NONE
                || !storage.of(entry.requireLive()).mayBeInGrid();
        if (staysOut && generation.lacksIndex() && storage.stores().hasSearch()) {
            catalog.update(entry.name(), now -> now.withIndexFor(generation));
        }
    }

    private boolean isBuild() {
        return entry.building() != null && entry.building().generation().equals(generation);
    }

    private long bytesOf(Generation counted) {
        return storage.of(counted).cachedCounts().total().bytes();
    }
}
