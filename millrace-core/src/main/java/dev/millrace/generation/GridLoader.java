package dev.millrace.generation;

import static java.util.Objects.requireNonNull;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.follower.Progress;
import dev.millrace.grid.GridEntry;
import dev.millrace.grid.GridMap;
import dev.millrace.grid.Mark;
import dev.millrace.grid.MarkChange;
import dev.millrace.log.Position;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Fills grid partitions from the stored documents: at a start, and after their member was lost. */
final class GridLoader {
    private static final int PARTITIONS_A_STEP = 16;
    private static final int PAGE_DOCUMENTS = 5_000;
    private static final int PAGE_BYTES = 4 << 20;

    private final Copies copies;
    private final CopyChecks checks;
    private final Generation generation;

    /** What the marks said last time, and the log was found to have. */
    private Set<Position> checked = Set.of();

    private long checkedAtRewinds;

    GridLoader(Copies copies, CopyChecks checks, Generation generation) {
        this.checks = checks;
        this.copies = copies;
        this.generation = generation;
    }

    static Map<Integer, Long> tokensOf(Map<Integer, Mark> marks) {
        return marks.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, mark -> mark.getValue().token()));
    }

    static Set<Position> mayReflect(Map<Integer, Mark> marks) {
        return marks.values().stream().map(Mark::mayReflect).collect(Collectors.toSet());
    }

    /** Has the partitions of some documents say that they may reflect them, as they must before they get them. */
    static void announce(GridMap grid, Map<Integer, Long> tokens, List<Document> documents) {
        Position newest = documents.stream().map(Document::position).reduce(Position.START, Position::max);
        grid.change(forEach(
                PartitionSet.of(documents.stream()
                        .mapToInt(Document::partition)
                        .distinct()
                        .toArray()),
                partition -> new MarkChange.Reflect(requireNonNull(tokens.get(partition)), newest)));
    }

    static Map<Integer, MarkChange> forEach(PartitionSet partitions, IntFunction<MarkChange> change) {
        return partitions.stream().boxed().collect(Collectors.toMap(partition -> partition, change::apply));
    }

    /** Returns whether the documents and some partitions of the grid fit the log. What does not is replaced. */
    private boolean isSound(Map<Integer, Mark> marks) {
        if (!checks.areDocumentsSound(generation)) {
            return false;
        }
        long rewinds = copies.log().rewinds();
        Set<Position> said = mayReflect(marks);
        Position newest = said.stream().reduce(Position.START, Position::max);
        Set<Position> doubted = said.stream()
                .filter(each -> each.equals(newest) || rewinds != checkedAtRewinds || !checked.contains(each))
                .collect(Collectors.toSet());
        if (!checks.isGridSound(generation, doubted)) {
            return false;
        }
        checked = said;
        checkedAtRewinds = rewinds;
        return true;
    }

    /** Returns the partitions' marks if all are loaded and sound. Otherwise it loads some of them, and returns nothing. */
    Optional<Map<Integer, Mark>> marksOnceLoaded(PartitionSet owned) {
        Map<Integer, Mark> marks = copies.grid(generation).marks(owned);
        if (!isSound(marks)) {
            return Optional.empty();
        }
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
        Progress stored = copies.documentCheckpoints(generation).read();
        GridMap grid = copies.grid(generation);
        var plant = new MarkChange.Plant(ThreadLocalRandom.current().nextLong());
        Map<Integer, Long> tokens = tokensOf(grid.change(forEach(partitions, partition -> plant)));
        PartitionSet intact = PartitionSet.of(tokens.keySet());
        PartitionSet scanned = intact;
        CopyHistory.Visit documents = copies.documentHistory(generation)
                .visit(scanned, stored.lowest(scanned).position());
        List<Document> page = List.of();
        do {
            page = copies.table(generation)
                    .scan(
                            scanned,
                            page.isEmpty() ? null : page.get(page.size() - 1).key(),
                            PAGE_DOCUMENTS,
                            PAGE_BYTES);
            announce(grid, tokens, page);
            if (documents.confirm().isEmpty()) {
                return;
            }
            if (!page.isEmpty()) {
                intact = intact.minus(
                        grid.put(tokens, page.stream().map(GridEntry::of).toList()));
            }
        } while (!page.isEmpty());
        Progress still = copies.documentCheckpoints(generation).cached();
        grid.change(forEach(
                intact,
                partition -> new MarkChange.Loaded(
                        requireNonNull(tokens.get(partition)),
                        stored.of(partition).min(still.of(partition)))));
    }
}
