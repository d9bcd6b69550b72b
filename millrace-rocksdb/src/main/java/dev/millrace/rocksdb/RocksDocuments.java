package dev.millrace.rocksdb;

import dev.millrace.document.Catalog;
import dev.millrace.document.CollectionNames;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.DocumentStore;
import dev.millrace.document.DocumentTable;
import dev.millrace.failure.Service;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Catalog, tables and collections in one RocksDB. They share its write-ahead log, so tables need no sync of their own:
 * the catalog's next one covers all that was written before.
 */
final class RocksDocuments implements DocumentStore {
    private static final int FORMAT = 2;

    private final String site;
    private final RocksDirectory rocks;
    private final Catalog catalog;
    private final Map<String, DocumentTable> tables = new ConcurrentHashMap<>();
    private final Map<String, CollectionStore> collections = new ConcurrentHashMap<>();

    RocksDocuments(Path directory, String site) {
        this.site = site;
        rocks = RocksDirectory.open(directory, Service.DOCUMENTS, FORMAT);
        catalog = new RocksCatalog(rocks, KeyPrefix.catalog(site), new KeyLocks());
    }

    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public boolean isShared() {
        return false;
    }

    @Override
    public DocumentTable table(String name) {
        return tables.computeIfAbsent(name, unused -> new RocksTable(rocks, KeyPrefix.table(site, name)));
    }

    @Override
    public Set<String> tables() {
        return new TreeSet<>(KeyPrefix.tables(site).names(rocks));
    }

    @Override
    public void drop(String table) {
        KeyPrefix space = KeyPrefix.table(site, table);
        rocks.write(open -> {
            open.deleteRange(space.start(), space.end());
            return true;
        });
        tables.remove(table);
    }

    @Override
    public void dropSite(String other) {
        rocks.write(open -> {
            for (KeyPrefix space : List.of(KeyPrefix.tables(other), KeyPrefix.catalog(other))) {
                open.deleteRange(space.start(), space.end());
            }
            return true;
        });
        compact();
    }

    @Override
    public void compact() {
        rocks.scrub();
    }

    @Override
    public CollectionStore collection(String name) {
        return collections.computeIfAbsent(CollectionNames.fold(name), unused -> new RocksCollection(rocks, name));
    }

    @Override
    public void close() {
        rocks.close();
    }
}
