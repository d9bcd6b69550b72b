package dev.millrace.internal.view.operate;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.internal.follower.Progress;
import dev.millrace.internal.grid.GridSpace;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.LocalDefinitions;
import dev.millrace.internal.view.catalog.ViewCatalog;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.internal.view.read.ReadRouter;
import dev.millrace.internal.view.read.ReaderType;
import dev.millrace.internal.view.storage.GenerationStorage;
import dev.millrace.internal.view.storage.ViewStorage;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.view.Part;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Knows which views have not been readable since this member started. A view counts only until it is first readable: one that
 * is added or loses a member later would otherwise make every member unready at once. It is safe for any number of threads.
 */
public final class Readiness {

    private static final long SMALL_BYTES = 8 << 20;

    private final ViewStorage storage;
    private final ViewCatalog catalog;
    private final LocalDefinitions definitions;
    private final ReadRouter reads;
    private final Set<String> awaited = ConcurrentHashMap.newKeySet();

    public Readiness(ViewStorage storage, ViewCatalog catalog, LocalDefinitions definitions, ReadRouter reads) {
        this.storage = storage;
        this.catalog = catalog;
        this.definitions = definitions;
        this.reads = reads;
    }

    public void await(String view) {
        awaited.add(view);
    }

    /** Returns the views that are still awaited, in order, without a call to a store. */
    public List<String> awaited() {
        awaited.removeIf(view -> isReadable(catalog.cached(view)));
        return awaited.stream().sorted().toList();
    }

    /** Reads how far other members have brought the views that are still awaited. */
    public void refresh() {
        awaited().stream()
                .flatMap(view -> catalog.cached(view).active().stream())
                .forEach(generation ->
                        storage.of(generation).documents().checkpoints().read());
    }

    /** Returns whether the newest version that this member has can be read, which is the one that it is taken to use. */
    private boolean isReadable(ViewEntry entry) {
        ReaderType<?> type = definitions
                .newest(entry.name())
                .<ReaderType<?>>map(view -> ReaderType.of(view, definitions))
                .orElse(ReaderType.JSON);
        return entry.live() == null || type.choose(entry).stream().anyMatch(each -> isReadable(entry, each));
    }

    private boolean isReadable(ViewEntry entry, Generation generation) {
        boolean willCatchUp = !generation.equals(entry.live())
                || (!entry.pace(Part.GRID).paused() && definitions.isHeldSomewhere(generation.outline()));
        GenerationStorage copies = storage.of(generation);
        Progress saved = copies.documents().checkpoints().cached();
        return copies.countsIn(saved).isKnown()
                && !isAboutToLoad(copies)
                && (!willCatchUp
                        || saved.covers(
                                PartitionSet.ALL,
                                reads.serving(entry, generation).watch().lower(generation.floor())));
    }

    /** A small view is in the grid within moments, which is worth the wait: from there it is read even while the store is down. */
    private static boolean isAboutToLoad(GenerationStorage copies) {
        return copies.mayBeInGrid()
                && copies.cachedCounts().total().bytes() <= SMALL_BYTES
                && GridSpace.askOrMiss(copies.grid().map(), GridMap::census).isEmpty();
    }
}
