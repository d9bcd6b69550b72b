package dev.millrace.generation;

import static java.util.Objects.requireNonNull;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.document.DocumentTable;
import dev.millrace.follower.Progress;
import dev.millrace.grid.GridEntry;
import dev.millrace.grid.GridMap;
import dev.millrace.grid.Mark;
import dev.millrace.grid.MarkChange;
import dev.millrace.log.Position;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Fills grid partitions from the stored documents: at a start, and after their member was lost. */
final class GridLoader {
    private static final int PARTITIONS_A_STEP = 16;
    private static final int PAGE_DOCUMENTS = 5_000;
    private static final int PAGE_BYTES = 4 << 20;

    private final Copies copies;
    private final Generation generation;

    GridLoader(Copies copies, Generation generation) {
        this.copies = copies;
        this.generation = generation;
    }

    static Map<Integer, Long> tokensOf(Map<Integer, Mark> marks) {
        return marks.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, mark -> mark.getValue().token()));
    }

    static Map<Integer, MarkChange> forEach(PartitionSet partitions, IntFunction<MarkChange> change) {
        return partitions.stream().boxed().collect(Collectors.toMap(partition -> partition, change::apply));
    }

    /** Returns the partitions' marks if all are loaded. Otherwise it loads some of them, and returns nothing. */
    Optional<Map<Integer, Mark>> marksOnceLoaded(PartitionSet owned) {
        Map<Integer, Mark> marks = copies.grid(generation).marks(owned);
        PartitionSet unloaded = owned.filter(partition -> !Mark.covers(marks.get(partition), Position.START));
        if (unloaded.isEmpty()) {
            return Optional.of(marks);
        }
        load(PartitionSet.of(unloaded.stream().limit(PARTITIONS_A_STEP).toArray()));
        copies.progress().raise();
        return Optional.empty();
    }

    private void load(PartitionSet partitions) {
        // Read before the scan, which therefore finds at least all that the checkpoints vouch for.
        Progress stored = copies.documentCheckpoints(generation).readChecked();
        GridMap grid = copies.grid(generation);
        var plant = new MarkChange.Plant(ThreadLocalRandom.current().nextLong());
        Map<Integer, Long> tokens = tokensOf(grid.change(forEach(partitions, partition -> plant)));
        PartitionSet intact = PartitionSet.of(tokens.keySet());
        DocumentTable table = copies.table(generation);
        List<Document> page = table.scan(intact, null, PAGE_DOCUMENTS, PAGE_BYTES);
        for (PartitionSet scanned = intact; !page.isEmpty(); ) {
            intact = intact.minus(
                    grid.put(tokens, page.stream().map(GridEntry::of).toList()));
            page = table.scan(scanned, page.get(page.size() - 1).key(), PAGE_DOCUMENTS, PAGE_BYTES);
        }
        grid.change(forEach(
                intact,
                partition -> new MarkChange.Loaded(requireNonNull(tokens.get(partition)), stored.of(partition))));
    }
}
