package dev.millrace.internal.collection.mirror;

import static java.util.Objects.requireNonNull;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Document;
import dev.millrace.document.StoredEntry;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.grid.Mark;
import dev.millrace.spi.grid.MarkChange;
import dev.millrace.view.Revision;
import java.util.HashMap;
import java.util.Map;

/** The marks of some partitions just after each gave out a ticket. What is then read from the store is written under them. */
record Tickets(Map<Integer, Mark> marks) {
    PartitionSet partitions() {
        return PartitionSet.of(marks.keySet());
    }

    boolean cover(String key) {
        return marks.containsKey(Partitions.of(key));
    }

    Tickets without(PartitionSet partitions) {
        var rest = new HashMap<>(marks);
        partitions.forEach(rest::remove);
        return new Tickets(rest);
    }

    Revision revision(int partition) {
        return new Revision(mark(partition).ticket());
    }

    GridEntry entry(StoredEntry stored) {
        return new GridEntry(
                stored.key(),
                revision(Partitions.of(stored.key())),
                Position.START,
                Document.State.PRESENT,
                stored.document(),
                stored.expiresAt(),
                stored.tag());
    }

    GridEntry tombstone(String key) {
        return new GridEntry(
                key, revision(Partitions.of(key)), Position.START, Document.State.DELETED, Json.NULL, null, null);
    }

    /** Returns the change that shuts out every read that began before these tickets were given. */
    MarkChange floor(int partition) {
        return new MarkChange.RaiseFloor(
                mark(partition).token(), mark(partition).ticket());
    }

    MarkChange loaded(int partition) {
        return new MarkChange.Loaded(mark(partition).token(), Position.START);
    }

    private Mark mark(int partition) {
        return requireNonNull(marks.get(partition));
    }
}
