package dev.millrace.internal.view.read;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.failure.Code;
import dev.millrace.internal.concurrent.Lazy;
import dev.millrace.internal.follower.Checkpoints;
import dev.millrace.internal.follower.Counts;
import dev.millrace.internal.follower.Pace;
import dev.millrace.internal.follower.Progress;
import dev.millrace.internal.follower.TailWatch;
import dev.millrace.internal.grid.GridSpace;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.ViewCatalog;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.internal.view.storage.GenerationStorage;
import dev.millrace.internal.view.storage.GridCopy;
import dev.millrace.internal.view.storage.IndexVisibility;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.Census;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.grid.Mark;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.view.Part;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What this member knows of a generation beyond the catalog, in order to read it. It is safe for any number of threads. */
public final class LiveGeneration {

    private static final Logger LOG = LoggerFactory.getLogger(LiveGeneration.class);

    /** Long enough for the keeper of the indexes to notice an outage too. */
    private static final Duration INDEX_AVOIDANCE = Duration.ofSeconds(10);

    private final ReadServices services;
    private final GenerationStorage storage;
    private final Generation generation;
    private final Lazy<GridMap> grid;
    private final StoredDocuments stored;
    private final Checkpoints folded;
    private final TailWatch watch;
    private final long rewinds;

    /** The head after this member saw a switch. A reader may have seen that much in the old generation. */
    private final Lazy<Position> headAtSwitch;

    private final boolean gridIsNew;
    private volatile boolean wasSound;
    private volatile boolean wasComplete;
    private volatile Instant indexAvoidedUntil = Instant.MIN;

    LiveGeneration(ReadServices services, Generation generation, @Nullable LiveGeneration before) {
        this.services = services;
        this.generation = generation;
        this.storage = services.storage().of(generation);
        this.grid = new Lazy<>(() -> storage.grid().map());
        this.stored = new StoredDocuments(
                storage, services.checks(), services.scheduler().clock());
        this.folded = storage.documents().checkpoints();
        this.watch =
                services.storage().stores().tail().watch(generation.outline().filter(), () -> {});
        this.rewinds = services.log().rewinds();
        this.headAtSwitch = new Lazy<>(before == null ? () -> Position.START : services.log()::head);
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

    /** Knows which of the log's newest events the generation does not take, and so need not be waited for. */
    public TailWatch watch() {
        return watch;
    }

    /** Notes the head and checks the grid now, rather than at the first read. */
    public void settle() {
        isSound();
        headAtSwitch.get();
    }

    GenerationStorage storage() {
        return storage;
    }

    StoredDocuments stored() {
        return stored;
    }

    /** Asks the grid, unless it is known not to hold the generation. */
    <T> Optional<T> askGrid(Function<GridMap, Optional<T>> question) {
        folded.checkNotRefused();
        return storage.mayBeInGrid() ? GridSpace.askOrMiss(grid.get(), question) : Optional.empty();
    }

    <T> GridReply<T> readGrid(Function<GridMap, GridReply<T>> read) {
        return askGrid(read.andThen(Optional::of)).orElseGet(GridReply::absent);
    }

    /** Returns whether the grid held every partition when a query last looked. */
    boolean wasComplete() {
        return wasComplete;
    }

    boolean noteComplete(boolean isComplete) {
        wasComplete = isComplete;
        return isComplete;
    }

    /** Returns whether queries should try the index, as they should not while its server is known to fail. */
    boolean isIndexUp() {
        return services.searchIsUp().getAsBoolean()
                && !services.scheduler().clock().instant().isBefore(indexAvoidedUntil);
    }

    void noteIndexFailed() {
        indexAvoidedUntil = services.scheduler().clock().instant().plus(INDEX_AVOIDANCE);
    }

    /** Returns false once the log has been put back, which undoes all that this knows. */
    boolean isCurrent() {
        return rewinds == services.log().rewinds();
    }

    /** Returns whether the grid holds no event that the log has lost. Other members may have filled it long ago. */
    boolean isSound() {
        if (!wasSound) {
            folded.readChecked();
            wasSound = !storage.wantsGrid()
                    || services.checks()
                            .isGridSound(storage, GridCopy.mayReflect(grid.get().marks(PartitionSet.ALL)));
        }
        return wasSound;
    }

    /** Returns the position that the grid or the documents must have reached to answer a read that asks for another. */
    Position needed(ViewEntry entry, Position asked) {
        Position needed = asked.max(generation.floor());
        return lower(gridIsNew && runsFreely(entry, Part.GRID) ? needed.max(headAtSwitch.get()) : needed);
    }

    /** Reads a key from the grid, or from the store if the grid lacks its partition. */
    Optional<GridMap.Lookup> get(String key, ViewEntry entry, Position asked, boolean askStore) {
        Position needed = needed(entry, asked);
        return readGrid(map -> map.get(key, needed)
                        .map(GridReply::answered)
                        .orElseGet(() -> isOnlyBehind(map, Partitions.of(key), needed)
                                ? GridReply.behind()
                                : GridReply.absent()))
                .orIfAbsent(() -> stored.get(key, needed, !asked.equals(Position.START), askStore));
    }

    /** Returns the index once a search of it reflects every event up to a position, refreshing it if need be. */
    Optional<SearchIndex> indexAt(ViewEntry entry, Position asked, boolean askStore) {
        folded.checkNotRefused();
        Position wanted = asked.max(generation.floor());
        Position needed = lower(
                runsFreely(entry, Part.GRID) && runsFreely(entry, Part.SEARCH)
                        ? wanted.max(headAtSwitch.get())
                        : wanted);
        if (!isIndexCreated(entry) || !services.checks().isIndexTrusted(storage, services.storeIsUp())) {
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
        return Optional.of(index);
    }

    void checkSearchable() {
        if (!generation.searchable()) {
            throw Code.INVALID_QUERY.failure(
                    "view " + ViewCatalog.keyOf(generation.outline().name())
                            + " has no search index; give it one with `search: true` and a higher version");
        }
    }

    /** An index can be added to a generation that is being read, so the record is asked. */
    boolean isIndexCreated(ViewEntry entry) {
        return entry.active().stream()
                .anyMatch(now -> now.number() == generation.number()
                        && services.storage().of(now).isIndexCreated());
    }

    /** Counts the documents, at least as far as the index has got. Returns nothing while some have never been counted. */
    Optional<Census> censusForIndex() {
        Position indexed = storage.indexCheckpoints()
                .cached()
                .lowest(PartitionSet.ALL)
                .position()
                .max(storage.shownByIndex());
        Progress saved = folded.cached();
        Counts counts = storage.countsIn(saved);
        if (saved.covers(PartitionSet.ALL, indexed) && counts.exact().equals(PartitionSet.ALL)) {
            return Optional.of(counts.total());
        }
        return askGrid(GridMap::census).or(() -> {
            if ((!saved.covers(PartitionSet.ALL, indexed) || !counts.isKnown())
                    && services.storeIsUp().getAsBoolean()) {
                folded.read();
            }
            return Optional.of(storage.cachedCounts()).filter(Counts::isKnown).map(Counts::total);
        });
    }

    /** The grid hears of a batch before the checkpoint does, so the store could not answer any sooner. */
    private boolean isOnlyBehind(GridMap map, int partition, Position needed) {
        return needed.isAfter(folded.cached().of(partition))
                && Mark.covers(map.marks(PartitionSet.of(partition)).get(partition), Position.START);
    }

    private Position lower(Position position) {
        return position.equals(Position.START) ? position : watch.lower(position);
    }

    /** A copy that is held back serves what it has, rather than making every reader wait for it. */
    private static boolean runsFreely(ViewEntry entry, Part part) {
        return entry.pace(part).equals(Pace.FREE);
    }
}
