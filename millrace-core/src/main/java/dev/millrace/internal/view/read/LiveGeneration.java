package dev.millrace.internal.view.read;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.internal.concurrent.Lazy;
import dev.millrace.internal.follower.Checkpoints;
import dev.millrace.internal.follower.Pace;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.internal.view.storage.CopyChecks;
import dev.millrace.internal.view.storage.GenerationStorage;
import dev.millrace.internal.view.storage.GridCopy;
import dev.millrace.internal.view.storage.IndexVisibility;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.log.LogReader;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.view.Part;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What this member knows of a generation beyond the catalog, in order to read it. It is safe for any number of threads. */
public final class LiveGeneration {
    private static final Logger LOG = LoggerFactory.getLogger(LiveGeneration.class);

    private final GenerationStorage storage;
    private final LogReader log;
    private final CopyChecks checks;
    private final BooleanSupplier storeIsUp;
    private final Generation generation;
    private final GridMap grid;
    private final Checkpoints folded;
    private final long rewinds;

    /** The head after this member saw a switch. A reader may have seen that much in the old generation. */
    private final Lazy<Position> headAtSwitch;

    private final boolean gridIsNew;
    private volatile boolean gridWasLoaded;
    private volatile boolean wasSound;

    LiveGeneration(
            GenerationStorage storage,
            LogReader log,
            CopyChecks checks,
            BooleanSupplier storeIsUp,
            @Nullable LiveGeneration before) {
        this.checks = checks;
        this.storeIsUp = storeIsUp;
        this.generation = storage.generation();
        this.storage = storage;
        this.log = log;
        this.grid = storage.grid().map();
        this.folded = storage.documents().checkpoints();
        this.rewinds = log.rewinds();
        this.headAtSwitch = new Lazy<>(before == null ? () -> Position.START : log::head);
        if (before != null) {
            LOG.info(
                    "View {} now serves generation {}, version {}",
                    generation.outline().name(),
                    generation.number(),
                    generation.outline().version());
        }
        this.gridIsNew = before != null && (!before.generation.grid().equals(generation.grid()) || before.gridIsNew);
    }

    public Generation generation() {
        return generation;
    }

    GridMap grid() {
        folded.checkNotRefused();
        return grid;
    }

    /** Returns false once the log has been put back, which undoes all that this knows. */
    boolean isCurrent() {
        return rewinds == log.rewinds();
    }

    /** Returns whether the grid holds no event that the log has lost. Other members may have filled it long ago. */
    boolean isSound() {
        if (!wasSound) {
            folded.readChecked();
            wasSound = checks.isGridSound(storage, GridCopy.mayReflect(grid.marks(PartitionSet.ALL)));
        }
        return wasSound;
    }

    /** Notes the head and checks the grid now, rather than at the first read. */
    public void settle() {
        isSound();
        headAtSwitch.get();
    }

    /** Returns the position that the grid must have reached to answer a read that asks for another. */
    Position neededOfGrid(ViewEntry entry, Position asked) {
        Position needed = asked.max(generation.floor());
        return gridIsNew && runsFreely(entry, Part.GRID) ? needed.max(headAtSwitch.get()) : needed;
    }

    /** Returns the index once a search of it reflects every event up to a position, refreshing it if need be. */
    Optional<SearchIndex> indexAt(ViewEntry entry, Position asked, boolean askStore) {
        folded.checkNotRefused();
        Position needed = asked.max(generation.floor());
        if (runsFreely(entry, Part.GRID) && runsFreely(entry, Part.SEARCH)) {
            needed = needed.max(headAtSwitch.get());
        }
        boolean isIndexCreated = entry.active().stream()
                .anyMatch(now -> now.number() == generation.number() && now.indexIdentity() != null);
        if (!isIndexCreated || !checks.isIndexTrusted(storage, storeIsUp)) {
            return Optional.empty();
        }
        SearchIndex index = storage.index().index();
        IndexVisibility visibility = storage.index().visibility();
        if (!visibility.shows(needed)) {
            Checkpoints indexed = storage.indexCheckpoints();
            Position durable =
                    (askStore ? indexed.read() : indexed.cached()).overall().orElse(null);
            if (durable == null || needed.isAfter(durable)) {
                visibility.expect(needed);
                return Optional.empty();
            }
            visibility.show(
                    needed, () -> indexed.cached().overall().orElse(durable).max(durable), index::refresh);
        }
        return gridWasLoaded() ? Optional.of(index) : Optional.empty();
    }

    /** A search's count of problems comes from the grid, which at a start knows of none yet. */
    private boolean gridWasLoaded() {
        if (!gridWasLoaded) {
            gridWasLoaded = storage.watermark().isPresent();
        }
        return gridWasLoaded;
    }

    /** A copy that is held back serves what it has, rather than making every reader wait for it. */
    private static boolean runsFreely(ViewEntry entry, Part part) {
        return entry.pace(part).equals(Pace.FREE);
    }
}
