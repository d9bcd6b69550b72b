package dev.millrace.internal.view.storage;

import dev.millrace.document.Catalog;
import dev.millrace.document.DocumentStore;
import dev.millrace.internal.follower.Checkpoints;
import dev.millrace.internal.follower.Counts;
import dev.millrace.internal.task.Sweep;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.ViewCatalog;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.spi.search.SearchStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Opens the copies of generations, and deletes those that the catalog has dropped. It is safe for any number of threads. */
public final class ViewStorage {
    private final ViewStores stores;

    /** What this member knows of each table and index, by the name of its follower. */
    private final Map<String, DocumentsCopy> tables = new ConcurrentHashMap<>();

    private final Map<String, IndexCopy> indexes = new ConcurrentHashMap<>();
    private final Map<String, Checkpoints> checkpoints = new ConcurrentHashMap<>();

    private final Map<String, CountsName> countsNames = new ConcurrentHashMap<>();

    private record CountsName(Schema schema, String name) {}

    public ViewStorage(ViewStores stores) {
        this.stores = stores;
    }

    public GenerationStorage of(Generation generation) {
        return new GenerationStorage(this, generation);
    }

    /** Deletes the tables, maps and checkpoints that no generation uses, and returns whether there were any. */
    public boolean sweep(ViewCatalog views) {
        DocumentStore documents = stores.documents();
        Catalog catalog = documents.catalog();
        // Everything is listed before the catalog is read.
        List<String> maps = ofViews(stores.grid().maps().stream());
        List<String> followers = ofViews(catalog.list(Checkpoints.PREFIX).keySet().stream()
                .map(name -> name.substring(Checkpoints.PREFIX.length())));
        List<String> opened = List.copyOf(checkpoints.keySet());
        List<String> stored = ofViews(documents.tables().stream());
        List<ViewEntry> entries = views.read();
        Predicate<String> isKept = among(entries.stream()
                .flatMap(view -> view.kept().stream())
                .flatMap(generation -> Stream.of(generation.documents(), generation.indexFollower())));
        Predicate<String> isActive =
                among(entries.stream().flatMap(view -> view.active().stream()).map(Generation::grid));
        boolean found = Sweep.run(maps, () -> isActive, stores.grid()::destroy);
        found |= Sweep.run(followers, () -> isKept, follower -> catalog.delete(Checkpoints.PREFIX + follower));
        Sweep.run(
                opened,
                () -> isKept,
                follower -> Stream.of(checkpoints, tables, indexes).forEach(open -> open.remove(follower)));
        countsNames.keySet().removeIf(isKept.negate());
        return Sweep.run(stored, () -> isKept, documents::drop) || found;
    }

    public ViewStores stores() {
        return stores;
    }

    DocumentsCopy documents(Generation generation) {
        return tables.computeIfAbsent(generation.documents(), name -> {
            var table = new GenerationTable(stores.documents(), name);
            Checkpoints saved = checkpoints(name);
            return new DocumentsCopy(table, saved, new CopyHistory(table, saved, stores.log()));
        });
    }

    GridCopy grid(Generation generation) {
        return new GridCopy(
                generation.grid(),
                stores.grid().map(generation.grid(), generation.outline().schema()),
                stores.space());
    }

    IndexCopy index(Generation generation) {
        SearchStore search = stores.search().get();
        int version = generation.outline().version();
        return indexIfOpen(generation)
                .orElseGet(() -> indexes.compute(generation.indexFollower(), (name, known) -> {
                    // A restored catalog may give the name to another version.
                    if (known != null && known.version() == version) {
                        return known;
                    }
                    SearchIndex index = search.index(generation.index(), generation.indexDefinition());
                    Checkpoints saved = checkpoints(name);
                    return new IndexCopy(
                            version, index, saved, new CopyHistory(index, saved, stores.log()), new IndexVisibility());
                }));
    }

    Optional<IndexCopy> indexIfOpen(Generation generation) {
        return Optional.ofNullable(indexes.get(generation.indexFollower()))
                .filter(open -> open.version() == generation.outline().version());
    }

    String countsName(Generation generation) {
        Schema schema = generation.outline().schema();
        // A restored catalog may give a generation's name to other fields.
        return countsNames.compute(
                        generation.indexFollower(),
                        (same, known) -> known != null && known.schema.equals(schema)
                                ? known
                                : new CountsName(schema, Counts.nameOf(schema)))
                .name;
    }

    Checkpoints checkpoints(String follower) {
        return checkpoints.computeIfAbsent(
                follower, name -> new Checkpoints(stores.documents().catalog(), stores.log(), name));
    }

    private static Predicate<String> among(Stream<String> names) {
        return names.collect(Collectors.toSet())::contains;
    }

    private static List<String> ofViews(Stream<String> names) {
        return names.filter(
                        name -> name.startsWith(Generation.STORAGE_PREFIX) || name.startsWith(Generation.INDEX_PREFIX))
                .toList();
    }
}
