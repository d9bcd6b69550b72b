package dev.millrace.internal.collection.mirror;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.CollectionStore;
import dev.millrace.internal.limit.Limits;
import dev.millrace.spi.grid.GridEntry;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Loads every entry of some partitions in one scan, under one ticket each. A partition that refuses a write has been lost
 * or loaded by another member meanwhile, and is left out from then on.
 */
final class FullLoad implements GridLoad {
    private static final int PAGE_BYTES = 8 << 20;
    private static final int PARTITIONS_A_STEP = 32;

    private final GridMirror mirror;
    private final PartitionSet used;
    private Tickets tickets;
    private @Nullable String cursor;
    private boolean isScanned;

    /** Takes in {@code used} the partitions that may hold entries from before. */
    FullLoad(GridMirror mirror, Tickets tickets, PartitionSet used) {
        this.mirror = mirror;
        this.tickets = tickets;
        this.used = used;
    }

    @Override
    public boolean advance() {
        if (isScanned) {
            finish(PartitionSet.of(
                    tickets.partitions().stream().limit(PARTITIONS_A_STEP).toArray()));
        } else {
            copyPage();
        }
        return tickets.partitions().isEmpty();
    }

    private void copyPage() {
        CollectionStore.Slice page = mirror.store().scan(cursor, Limits.PAGE_ITEMS, PAGE_BYTES);
        // Two of another program's ids can read as one key; the first counts.
        var seen = new HashSet<String>();
        put(page.entries().stream()
                .filter(entry -> tickets.cover(entry.key()) && seen.add(entry.key()))
                .map(tickets::entry)
                .toList());
        cursor = page.cursor();
        isScanned = cursor == null;
    }

    private void finish(PartitionSet partitions) {
        partitions.filter(used::contains).forEach(this::dropVanished);
        mirror.map().change(partitions.filter(tickets.partitions()::contains), tickets::loaded);
        tickets = tickets.without(partitions);
    }

    /**
     * What is still below the ticket was not in the scan. It is overwritten, since evicting would go by the floor, which
     * another member may have raised past entries that are alive.
     */
    private void dropVanished(int partition) {
        put(mirror.map().entries(partition).stream()
                .filter(entry -> tickets.revision(partition).supersedes(entry.revision()))
                .map(entry -> tickets.tombstone(entry.key()))
                .toList());
    }

    private void put(List<GridEntry> entries) {
        tickets = tickets.without(mirror.put(tickets, entries));
    }
}
