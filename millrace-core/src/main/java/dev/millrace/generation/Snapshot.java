package dev.millrace.generation;

import static java.util.Objects.requireNonNull;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Document;
import dev.millrace.document.DocumentTable;
import dev.millrace.grid.GridEntry;
import dev.millrace.grid.GridMap;
import dev.millrace.grid.Mark;
import dev.millrace.index.SearchIndex;
import dev.millrace.log.Position;
import dev.millrace.view.Verification.Copy;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the three copies held of some partitions. Each copy's progress is noted before its contents are read, so the
 * contents must reflect at least that much; they may well reflect more.
 */
final class Snapshot {
    private final Map<Copy, Map<Integer, Position>> progress = new EnumMap<>(Copy.class);
    private final Map<Integer, Map<String, Seen>> partitions = new HashMap<>();
    private long bytes;

    /** What the copies held of one key. */
    static final class Seen {
        @Nullable
        Document stored;

        @Nullable
        GridEntry inGrid;

        SearchIndex.@Nullable Copy indexed;
    }

    private Snapshot() {}

    /** Reads the copies, or gives nothing if the grid was loading or moving meanwhile. */
    static Optional<Snapshot> take(Copies copies, Generation generation, PartitionSet slice) {
        var snapshot = new Snapshot();
        if (!snapshot.readGrid(copies.grid(generation), slice)) {
            return Optional.empty();
        }
        snapshot.note(
                Copy.DOCUMENTS, slice, copies.documentCheckpoints(generation).readChecked()::of);
        DocumentTable table = copies.table(generation);
        List<Document> page = table.scan(slice, null, Chunks.DOCUMENTS, Chunks.BYTES);
        while (!page.isEmpty()) {
            page.forEach(document -> snapshot.of(document.key(), document.size()).stored = document);
            page = table.scan(slice, page.get(page.size() - 1).key(), Chunks.DOCUMENTS, Chunks.BYTES);
        }
        if (generation.indexIdentity() != null) {
            snapshot.note(Copy.INDEX, slice, copies.indexCheckpoints(generation).read()::of);
            SearchIndex index = copies.index(generation);
            index.refresh();
            index.scan(slice, copy -> snapshot.of(copy.key(), copy.body().size()).indexed = copy);
        }
        return Optional.of(snapshot);
    }

    Set<Copy> copies() {
        return progress.keySet();
    }

    Position progressOf(Copy copy, int partition) {
        return progress.getOrDefault(copy, Map.of()).getOrDefault(partition, Position.START);
    }

    Map<String, Seen> keysOf(int partition) {
        return partitions.getOrDefault(partition, Map.of());
    }

    /** Returns about how much memory it takes. */
    long bytes() {
        return bytes;
    }

    private boolean readGrid(GridMap grid, PartitionSet slice) {
        Map<Integer, Mark> before = grid.marks(slice);
        if (!slice.stream().allMatch(partition -> Mark.covers(before.get(partition), Position.START))) {
            return false;
        }
        note(
                Copy.GRID,
                slice,
                partition -> requireNonNull(before.get(partition)).watermark());
        for (int partition : slice) {
            grid.entries(partition)
                    .forEach(entry -> of(entry.key(), entry.body().size()).inGrid = entry);
        }
        return GridLoader.tokensOf(before).equals(GridLoader.tokensOf(grid.marks(slice)));
    }

    private void note(Copy copy, PartitionSet slice, IntFunction<Position> reached) {
        progress.put(copy, slice.stream().boxed().collect(Collectors.toMap(partition -> partition, reached::apply)));
    }

    private Seen of(String key, int size) {
        bytes += size + Chunks.OVERHEAD_BYTES;
        return partitions
                .computeIfAbsent(Partitions.of(key), first -> new HashMap<>())
                .computeIfAbsent(key, first -> new Seen());
    }
}
