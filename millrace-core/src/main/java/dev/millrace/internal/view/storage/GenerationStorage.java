package dev.millrace.internal.view.storage;

import dev.millrace.internal.follower.Checkpoints;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.log.Position;
import java.util.List;
import java.util.Optional;

/** The copies of one generation. Each is opened when it is asked for. */
public final class GenerationStorage {
    private final ViewStorage storage;
    private final Generation generation;

    GenerationStorage(ViewStorage storage, Generation generation) {
        this.storage = storage;
        this.generation = generation;
    }

    public Generation generation() {
        return generation;
    }

    /** Returns every copy that has been created. */
    public List<ViewCopy> copies() {
        return generation.indexIdentity() == null
                ? List.of(grid(), documents())
                : List.of(grid(), documents(), index());
    }

    /** Returns the copies that answer reads, beginning with the one that the fold writes to. */
    public List<ViewCopy> servingCopies() {
        return generation.searchable() ? List.of(grid(), index()) : List.of(grid());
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

    /** Returns how far the whole grid has got, or nothing while a part of it is not loaded. */
    public Optional<Position> watermark() {
        return grid().progress().reached();
    }
}
