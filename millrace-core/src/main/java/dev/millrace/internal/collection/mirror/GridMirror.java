package dev.millrace.internal.collection.mirror;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.Document;
import dev.millrace.document.StoredEntry;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.failure.Service;
import dev.millrace.internal.grid.GridSpace;
import dev.millrace.log.Position;
import dev.millrace.query.Cache;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.grid.Mark;
import dev.millrace.spi.grid.MarkChange;
import dev.millrace.spi.query.Schema;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Copies a collection's entries from the store to the grid.
 *
 * <p>Other programs' writes carry no revision, so nothing in two copies of an entry says which is newer. Hence only reads
 * of the store fill the grid, and each first takes a ticket from its key's partition and writes with that as revision. The
 * read that began last wins, and it saw every write that had ended by then.
 */
public final class GridMirror {
    private static final int ATTEMPTS = 20;
    private static final int SEND_BYTES = 4 << 20;

    private final CollectionStore store;
    private final GridMap map;
    private final String name;
    private final GridSpace space;
    private final boolean wantsGrid;
    private final InstantSource clock;
    private final AtomicLong tombstones = new AtomicLong();

    public GridMirror(CollectionStore store, CollectionDefinition<?> definition, GridSpace space, InstantSource clock) {
        this.name = GridMapNames.of(definition).entries();
        this.space = space;
        this.wantsGrid = definition.cache() != Cache.NONE;
        this.store = store;
        this.map = space.grid().map(name, new Schema(definition.fields()));
        this.clock = clock;
    }

    public CollectionStore store() {
        return store;
    }

    public GridMap map() {
        return map;
    }

    /** Returns false if the collection was not in the grid when this member last looked. Writers go by the marks instead. */
    public boolean mayBeInGrid() {
        return wantsGrid && !space.isOut(name);
    }

    /** Returns whether a load may begin. */
    boolean isAdmitted() {
        return space.admits(name);
    }

    /** Once this returns, the grid answers with nothing older than what the store held for the keys when it was called. */
    public void refresh(Collection<String> keys) {
        Collection<String> owed = keys;
        for (int attempt = 0; !owed.isEmpty(); attempt++) {
            if (attempt == ATTEMPTS) {
                throw new MillraceException(
                        Code.UNAVAILABLE, Service.GRID, "the grid is busy loading or evicting; try again", null);
            }
            PartitionSet refused = copy(owed);
            owed = owed.stream()
                    .filter(key -> refused.contains(Partitions.of(key)))
                    .toList();
        }
    }

    /** Reads a key from the store, and corrects the grid if it was seen to hold another tag; null stands for no entry. */
    public Optional<StoredEntry> readThrough(String key, @Nullable String tagInGrid) {
        Tickets tickets = takeTickets(PartitionSet.of(Partitions.of(key)));
        Optional<StoredEntry> stored = store.get(key);
        if (tickets.cover(key) && !stored.map(StoredEntry::tag).equals(Optional.ofNullable(tagInGrid))) {
            put(tickets, List.of(stored.map(tickets::entry).orElseGet(() -> tickets.tombstone(key))));
        }
        return stored;
    }

    /** A partition without a mark gives no ticket and needs no write: its load has yet to begin reading. Nor does one that is evicted. */
    Tickets takeTickets(PartitionSet partitions) {
        var take = new MarkChange.TakeTicket(TimeUnit.MILLISECONDS.toMicros(clock.millis()));
        var marks = new HashMap<>(wantsGrid ? map.change(partitions, partition -> take) : Map.of());
        marks.values().removeIf(Mark::isEvicted);
        return new Tickets(marks);
    }

    /** Returns the partitions that refused an entry. */
    PartitionSet put(Tickets tickets, List<GridEntry> entries) {
        tombstones.addAndGet(entries.stream()
                .filter(entry -> entry.state() == Document.State.DELETED)
                .count());
        return entries.isEmpty()
                ? PartitionSet.NONE
                : space.write(name, () -> map.put(Mark.tokensOf(tickets.marks()), entries));
    }

    /** Returns the partitions that are to be loaded. */
    PartitionSet unloaded() {
        Map<Integer, Mark> marks = map.marks(PartitionSet.ALL);
        return PartitionSet.where(partition -> wantsGrid
                && !Mark.covers(marks.get(partition), Position.START)
                && !Mark.EVICTED.equals(marks.get(partition)));
    }

    /** Returns how many tombstones this member has written since it last purged. */
    long tombstones() {
        return tombstones.get();
    }

    /** Frees the tombstones, and then the entries read longest ago until {@code keep} are left. Reads under way repeat. */
    void purge(long keep) {
        long counted = tombstones.get();
        var floors = new HashMap<Integer, MarkChange>();
        map.marks(PartitionSet.ALL).forEach((partition, mark) -> {
            if (mark.loaded()) {
                floors.put(partition, new MarkChange.RaiseFloor(mark.token(), mark.ticket() + 1));
            }
        });
        map.change(floors);
        map.trim(PartitionSet.of(floors.keySet()), keep);
        tombstones.addAndGet(-counted);
    }

    private PartitionSet copy(Collection<String> keys) {
        Tickets tickets =
                takeTickets(PartitionSet.of(keys.stream().map(Partitions::of).toList()));
        Set<String> missing = keys.stream().filter(tickets::cover).collect(Collectors.toCollection(HashSet::new));
        var sender = new Sender(tickets);
        store.get(List.copyOf(missing), found -> {
            missing.remove(found.key());
            sender.add(tickets.entry(found));
        });
        missing.forEach(key -> sender.add(tickets.tombstone(key)));
        return sender.flush();
    }

    /** Sends entries in batches of bounded size. */
    private final class Sender {
        private final Tickets tickets;
        private List<GridEntry> batch = new ArrayList<>();
        private long bytes;
        private PartitionSet refused = PartitionSet.NONE;

        Sender(Tickets tickets) {
            this.tickets = tickets;
        }

        void add(GridEntry entry) {
            batch.add(entry);
            bytes += entry.body().size();
            if (bytes >= SEND_BYTES) {
                flush();
            }
        }

        /** Returns the partitions that have refused an entry so far. */
        PartitionSet flush() {
            refused = refused.plus(put(tickets, batch));
            batch = new ArrayList<>();
            bytes = 0;
            return refused;
        }
    }
}
