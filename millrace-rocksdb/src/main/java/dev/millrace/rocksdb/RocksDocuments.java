package dev.millrace.rocksdb;

import dev.millrace.document.Catalog;
import dev.millrace.document.CollectionNames;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.DocumentStore;
import dev.millrace.document.DocumentTable;
import dev.millrace.failure.Service;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.rocksdb.WriteBatch;

/**
 * Catalog, tables and collections in one RocksDB. They share its write-ahead log, so tables need no sync of their own:
 * the catalog's next one covers all that was written before.
 */
final class RocksDocuments implements DocumentStore {
    private static final int FORMAT = 2;

    private final String site;
    private final Rocks rocks;
    private final Catalog catalog;
    private final Map<String, DocumentTable> tables = new ConcurrentHashMap<>();
    private final Map<String, CollectionStore> collections = new ConcurrentHashMap<>();

    RocksDocuments(Path directory, String site) {
        this.site = site;
        rocks = Rocks.open(directory, Service.DOCUMENTS, FORMAT);
        catalog = new RocksCatalog(rocks, Space.catalog(site));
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
        return tables.computeIfAbsent(name, unused -> new RocksTable(rocks, Space.table(site, name)));
    }

    @Override
    public Set<String> tables() {
        var names = new TreeSet<String>();
        for (String name = tableFrom(Space.tables(site).start());
                name != null;
                name = tableFrom(Space.table(site, name).end())) {
            names.add(name);
        }
        return names;
    }

    private @Nullable String tableFrom(byte[] start) {
        var first = new ArrayList<String>(1);
        Space.walk(rocks, start, Space.tables(site).end(), row -> {
            String rest = Space.tables(site).text(row.key(), 0);
            first.add(rest.substring(0, rest.indexOf('\0')));
            return false;
        });
        return first.isEmpty() ? null : first.get(0);
    }

    @Override
    public void drop(String table) {
        Space space = Space.table(site, table);
        rocks.write(open -> {
            try (var batch = new WriteBatch()) {
                batch.deleteRange(space.start(), space.end());
                open.commit(batch);
            }
            return true;
        });
        tables.remove(table);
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
