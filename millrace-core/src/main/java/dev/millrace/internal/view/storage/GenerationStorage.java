package dev.millrace.internal.view.storage;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.internal.follower.Checkpoints;
import dev.millrace.internal.follower.Counts;
import dev.millrace.internal.follower.Progress;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.internal.view.fold.TableFold;
import dev.millrace.log.Position;
import dev.millrace.query.Cache;
import dev.millrace.spi.grid.Census;
import dev.millrace.spi.grid.Mark;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The copies of one generation. Each is opened when it is asked for. */
public final class GenerationStorage {
    private final ViewStorage storage;
    private final Generation generation;

    GenerationStorage(ViewStorage storage, Generation generation) {
        this.storage = storage;
        this.generation = generation;
    }

    public TableFold foldOf(Projection projection) {
        return new TableFold(
                projection,
                generation.outline(),
                generation.horizon(),
                storage.stores().log());
    }

    public Generation generation() {
        return generation;
    }

    /** Returns every copy that has been created, and has not left the grid. */
    public List<ViewCopy> copies() {
        var copies = new ArrayList<ViewCopy>();
        marksInGrid().ifPresent(any -> copies.add(grid()));
        copies.add(documents());
        if (isIndexCreated()) {
            copies.add(index());
        }
        return copies;
    }

    /**
     * Returns the progress of the copies that will answer reads, beginning with the one that the fold completes last: the grid,
     * or without it the documents and their counts.
     */
    public List<CopyProgress> servingProgress() {
        CopyProgress folded = marksInGrid().map(GridCopy::progressOf).orElseGet(() -> {
            Progress saved = documents().checkpoints().read();
            int counted = countsIn(saved).exact().size();
            return new CopyProgress(
                    counted,
                    Optional.of(saved.lowest(PartitionSet.ALL).position()).filter(any -> counted == Partitions.COUNT));
        });
        return hasIndex() ? List.of(folded, index().progress()) : List.of(folded);
    }

    /** Returns whether the definition lets the grid hold it at all. */
    public boolean wantsGrid() {
        return generation.outline().cache() != Cache.NONE;
    }

    /** Returns false if it was not in the grid when this member last looked. */
    public boolean mayBeInGrid() {
        return wantsGrid() && !storage.stores().space().isOut(generation.grid());
    }

    public boolean hasIndex() {
        return generation.searchable()
                || (generation.hasIndex() && storage.stores().hasSearch());
    }

    public boolean isIndexCreated() {
        return hasIndex() && generation.indexIdentity() != null;
    }

    public DocumentsCopy documents() {
        return storage.documents(generation);
    }

    public GridCopy grid() {
        return storage.grid(generation);
    }

    public IndexCopy index() {
        return storage.index(generation);
    }

    /** Unlike {@link #index}, this needs no search store. */
    public Checkpoints indexCheckpoints() {
        return storage.checkpoints(generation.indexFollower());
    }

    /** Returns how far this member's searches are known to see, which can be one batch beyond the index's checkpoints. */
    public Position shownByIndex() {
        return storage.indexIfOpen(generation)
                .map(open -> open.visibility().shown())
                .orElse(Position.START);
    }

    /** Returns whether a search on this member waits for events up to a position. */
    public boolean isSearchWaitingFor(Position position) {
        return storage.indexIfOpen(generation)
                .filter(open -> open.visibility().isAwaited(position))
                .isPresent();
    }

    /** Has the next write to the index make itself visible, for a search that does not know its position yet. */
    public void expectSearch() {
        storage.indexIfOpen(generation).ifPresent(open -> open.visibility().expectNext());
    }

    /** Returns how far the whole grid has got, or nothing unless it holds every partition. */
    public Optional<Position> watermark() {
        return mayBeInGrid() ? grid().progress().reached() : Optional.empty();
    }

    /** Returns how far reads are answered: by the grid if that is complete, and otherwise by the documents. */
    public Position reached() {
        return watermark()
                .orElseGet(() -> documents()
                        .checkpoints()
                        .read()
                        .lowest(PartitionSet.ALL)
                        .position());
    }

    /** Returns the grid's count, or nothing unless it holds every partition. */
    public Optional<Census> gridCensus() {
        return mayBeInGrid() ? grid().map().census() : Optional.empty();
    }

    /** Returns the counts under this generation's fields that were saved with some checkpoints of its documents. */
    public Counts countsIn(Progress saved) {
        return saved.countsOf(countsName());
    }

    /** Returns the name under which the counts for this generation's fields are saved. */
    public String countsName() {
        return storage.countsName(generation);
    }

    /** Returns the counts that this member last read or wrote. */
    public Counts cachedCounts() {
        return countsIn(documents().checkpoints().cached());
    }

    private Optional<Map<Integer, Mark>> marksInGrid() {
        return Optional.of(generation)
                .filter(any -> wantsGrid())
                .map(any -> grid().map().marks(PartitionSet.ALL))
                .filter(marks -> marks.values().stream().noneMatch(Mark::isEvicted));
    }
}
