package dev.millrace.internal.view.catalog;

import dev.millrace.failure.Code;
import dev.millrace.internal.view.fold.ViewOutline;
import dev.millrace.log.Position;
import dev.millrace.query.Cache;
import dev.millrace.query.Field;
import dev.millrace.spi.search.IndexDefinition;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.view.SearchOptions;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One build of a view, as the catalog keeps it. No name of a storage ever comes back once the catalog has let go of it,
 * so deleting what the catalog does not name is always safe.
 *
 * @param documents the name of its table, which a reindex shares with the generation before
 * @param grid the name of its map, shared too if the fields are the same
 * @param floor the log's head when its documents were begun; until a copy gets there, its answers would be partial
 * @param horizon the log's head when its table was begun. The table leaves out what was erased up to there
 * @param indexIdentity null until its search index has been created
 * @param hasIndex whether it has a search index: for search, or for its indexed fields while it is not in the grid
 * @param indexLayout the version of that index's layout
 */
public record Generation(
        int number,
        ViewOutline outline,
        String documents,
        String grid,
        Position floor,
        Position horizon,
        @Nullable String indexIdentity,
        boolean hasIndex,
        int indexLayout) {

    public Generation {
        hasIndex |= outline.search() != null;
    }
    /** Begins the names of tables, maps and their checkpoints. */
    public static final String STORAGE_PREFIX = "view.";

    /** Begins the names of the indexes' checkpoints. */
    public static final String INDEX_PREFIX = "index.";

    /** Returns a generation that folds the log from its start. */
    public static Generation fresh(int number, ViewOutline outline, Position head) {
        String storage = STORAGE_PREFIX + nameOf(outline, number);
        return new Generation(number, outline, storage, storage, head, head, null, false, IndexLayout.VERSION);
    }

    /** Returns a generation that shares this one's documents. */
    Generation successor(int number, ViewOutline next) {
        boolean sharesMap = next.schema().equals(outline.schema())
                && (next.cache() == Cache.NONE) == (outline.cache() == Cache.NONE);
        String map = sharesMap ? grid : STORAGE_PREFIX + nameOf(next, number);
        return new Generation(
                number,
                next,
                documents,
                map,
                floor,
                horizon,
                null,
                hasIndex && next.equals(outline),
                IndexLayout.VERSION);
    }

    Generation withGrid(String map) {
        return new Generation(number, outline, documents, map, floor, horizon, indexIdentity, hasIndex, indexLayout);
    }

    Generation withOutline(ViewOutline changed) {
        return new Generation(number, changed, documents, grid, floor, horizon, indexIdentity, hasIndex, indexLayout);
    }

    Generation withFloor(Position head) {
        return new Generation(number, outline, documents, grid, head, horizon, indexIdentity, hasIndex, indexLayout);
    }

    /** Returns whether a reader with this definition gets documents of its own type here. */
    public boolean isReadableAs(ViewOutline reader) {
        if (reader.convertsFrom().contains(outline.version())
                || outline.convertsFrom().contains(reader.version())) {
            return false;
        }
        return reader.shape() == null
                || (outline.shape() == null
                        ? outline.version() == reader.version()
                        : outline.shape().equals(reader.shape()));
    }

    Generation withIndexIdentity(String identity) {
        return new Generation(number, outline, documents, grid, floor, horizon, identity, hasIndex, indexLayout);
    }

    Generation withIndex() {
        return new Generation(
                number,
                outline,
                documents,
                grid,
                floor,
                horizon,
                indexIdentity,
                true,
                hasIndex ? indexLayout : IndexLayout.VERSION);
    }

    /** Returns whether queries would use an index in the grid, and have none outside it. */
    public boolean lacksIndex() {
        return !hasIndex && outline.schema().fields().stream().anyMatch(Field::hasIndex);
    }

    boolean hasMisreadingIndex() {
        return hasIndex
                && outline.schema().fields().stream().anyMatch(field -> IndexLayout.misreads(indexLayout, field));
    }

    /** Refuses a cursor that was given for another generation, whose pages would not fit together with this one's. */
    public static void checkCursor(int ofCursor, int number) {
        if (ofCursor != number) {
            throw Code.WRONG_STATE.failure("the cursor is for generation " + ofCursor + ", which " + number
                    + " has replaced; begin again without it");
        }
    }

    public boolean searchable() {
        return outline.search() != null;
    }

    public String index() {
        return nameOf(outline, number);
    }

    public String indexFollower() {
        return INDEX_PREFIX + index();
    }

    public IndexDefinition indexDefinition() {
        SearchOptions options = Objects.requireNonNullElse(outline.search(), SearchOptions.DEFAULT);
        return new IndexDefinition(outline.schema(), options, indexLayout);
    }

    private static String nameOf(ViewOutline outline, int number) {
        return ViewCatalog.keyOf(outline.name()) + "." + number;
    }
}
