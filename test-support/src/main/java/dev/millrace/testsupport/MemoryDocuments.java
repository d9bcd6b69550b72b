package dev.millrace.testsupport;

import static java.util.Objects.requireNonNull;

import dev.millrace.document.Catalog;
import dev.millrace.document.CollectionNames;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.Document;
import dev.millrace.document.DocumentStore;
import dev.millrace.document.DocumentTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A document store in memory, with no threads. Closing it does nothing, so one instance can stand for a server that
 * several members share and that outlives them.
 */
public final class MemoryDocuments implements DocumentStore {
    private final MemoryCatalog catalog = new MemoryCatalog();
    private final Map<String, MemoryTable> tables = new ConcurrentHashMap<>();
    private final Map<String, CollectionStore> collections = new ConcurrentHashMap<>();

    /** Returns what puts the catalog back to how it is now. */
    public Runnable snapshotOfCatalog() {
        return catalog.snapshot();
    }

    /** Returns what puts the tables whose names begin with a prefix back to how they are now. */
    public Runnable snapshotOfTables(String prefix) {
        Map<String, List<Document>> saved = new HashMap<>();
        tables.forEach((name, table) -> saved.put(name, table.contents()));
        return () -> tables.forEach((name, table) -> {
            if (name.startsWith(prefix)) {
                table.clear();
                table.put(saved.getOrDefault(name, List.of()));
            }
        });
    }

    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public DocumentTable table(String name) {
        return tables.computeIfAbsent(name, unused -> new MemoryTable());
    }

    @Override
    public Set<String> tables() {
        var names = new TreeSet<>(tables.keySet());
        names.removeIf(name -> requireNonNull(tables.get(name)).isEmpty());
        return names;
    }

    @Override
    public void drop(String table) {
        Optional.ofNullable(tables.get(table)).ifPresent(MemoryTable::clear);
    }

    @Override
    public CollectionStore collection(String name) {
        return collections.computeIfAbsent(CollectionNames.fold(name), unused -> new MemoryCollection());
    }

    @Override
    public void close() {}
}
