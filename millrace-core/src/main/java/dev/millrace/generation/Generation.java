package dev.millrace.generation;

import static java.util.Objects.requireNonNull;

import dev.millrace.index.IndexDefinition;
import dev.millrace.log.Position;
import dev.millrace.view.Outline;
import dev.millrace.view.SearchOptions;
import org.jspecify.annotations.Nullable;

/**
 * One build of a view, as the catalog keeps it. No name of a storage ever comes back once the catalog has let go of it,
 * so deleting what the catalog does not name is always safe.
 *
 * @param documents the name of its table, which a reindex shares with the generation before
 * @param grid the name of its map, shared too if the fields are the same
 * @param floor the log's head when its documents were begun; until a copy gets there, its answers would be partial
 * @param indexIdentity null until its search index has been created
 */
record Generation(
        int number,
        Outline outline,
        String documents,
        String grid,
        Position floor,
        @Nullable String indexIdentity) {
    /** Begins the names of tables, maps and their checkpoints. */
    static final String STORAGE_PREFIX = "view.";

    /** Begins the names of the indexes' checkpoints. */
    static final String INDEX_PREFIX = "index.";

    /** Returns a generation that folds the log from its start. */
    static Generation fresh(int number, Outline outline, Position head) {
        String storage = STORAGE_PREFIX + nameOf(outline, number);
        return new Generation(number, outline, storage, storage, head, null);
    }

    /** Returns a generation that shares this one's documents. */
    Generation successor(int number, Outline next) {
        String map = next.schema().equals(outline.schema()) ? grid : STORAGE_PREFIX + nameOf(next, number);
        return new Generation(number, next, documents, map, floor, null);
    }

    Generation withGrid(String map) {
        return new Generation(number, outline, documents, map, floor, indexIdentity);
    }

    Generation withOutline(Outline changed) {
        return new Generation(number, changed, documents, grid, floor, indexIdentity);
    }

    Generation withFloor(Position head) {
        return new Generation(number, outline, documents, grid, head, indexIdentity);
    }

    /** Returns whether a reader with this definition gets documents of its own type here. */
    boolean isReadableAs(Outline reader) {
        return reader.shape() == null
                || (outline.shape() == null
                        ? outline.version() == reader.version()
                        : outline.shape().equals(reader.shape()));
    }

    Generation withIndexIdentity(String identity) {
        return new Generation(number, outline, documents, grid, floor, identity);
    }

    boolean searchable() {
        return outline.search() != null;
    }

    String index() {
        return nameOf(outline, number);
    }

    String indexFollower() {
        return INDEX_PREFIX + index();
    }

    IndexDefinition indexDefinition() {
        SearchOptions options = requireNonNull(outline.search());
        return new IndexDefinition(outline.schema(), options.settings(), options.mappings());
    }

    private static String nameOf(Outline outline, int number) {
        return ViewCatalog.keyOf(outline.name()) + "." + number;
    }
}
