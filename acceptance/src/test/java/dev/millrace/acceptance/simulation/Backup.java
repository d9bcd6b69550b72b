package dev.millrace.acceptance.simulation;

import dev.millrace.document.Catalog;
import dev.millrace.document.DocumentStore;
import dev.millrace.document.DocumentTable;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogReader;
import dev.millrace.spi.log.LogStore;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.spi.search.SearchStore;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The stores of a {@link World} at one moment, any of which can be put back. */
final class Backup {
    /** What can be put back by itself. */
    enum Part {
        LOG,
        CATALOG,
        VIEW_TABLES,
        DOCUMENT_STORE,
        SEARCH
    }

    private final World world;
    private final Map<Part, Runnable> restores = new EnumMap<>(Part.class);

    Backup(World world, Ledger ledger) {
        this.world = world;
        Runnable log = world.logStore.snapshot();
        Position head = world.log.head();
        Runnable catalog = world.documents.snapshotOfCatalog();
        Runnable tables = world.documents.snapshotOfTables("");
        restores.put(Part.LOG, () -> {
            log.run();
            ledger.cutTo(head);
        });
        restores.put(Part.CATALOG, catalog);
        restores.put(Part.VIEW_TABLES, world.documents.snapshotOfTables("view."));
        restores.put(Part.DOCUMENT_STORE, () -> {
            catalog.run();
            tables.run();
        });
        restores.put(Part.SEARCH, world.search.snapshot());
    }

    /** Puts stores back as a real server would: that takes a few seconds, and fails the work that is under way. */
    void restore(Part... parts) {
        restoreUnnoticed(parts);
        world.skip(Duration.ofSeconds(3));
        for (Part part : parts) {
            world.members.forEach(member -> member.breakConnections(contractsOf(part)));
        }
    }

    /** Puts stores back in no time, between two calls. */
    void restoreUnnoticed(Part... parts) {
        Stream.of(parts).map(restores::get).forEach(Runnable::run);
    }

    private static Set<Class<?>> contractsOf(Part part) {
        return switch (part) {
            case LOG -> Set.of(LogReader.class, LogStore.class);
            case SEARCH -> Set.of(SearchStore.class, SearchIndex.class);
            case CATALOG, VIEW_TABLES, DOCUMENT_STORE ->
                Set.of(Catalog.class, DocumentTable.class, DocumentStore.class);
        };
    }
}
