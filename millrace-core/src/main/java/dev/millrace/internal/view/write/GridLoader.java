package dev.millrace.internal.view.write;

import static java.util.Objects.requireNonNull;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.follower.Progress;
import dev.millrace.internal.view.storage.CopyChecks;
import dev.millrace.internal.view.storage.CopyHistory;
import dev.millrace.internal.view.storage.GenerationStorage;
import dev.millrace.internal.view.storage.GridCopy;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.Mark;
import dev.millrace.spi.grid.MarkChange;
import dev.millrace.spi.log.LogReader;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/** Fills grid partitions from the stored documents: at a start, and after their member was lost. */
final class GridLoader {
    private static final int PARTITIONS_A_STEP = 16;
    private static final int PAGE_DOCUMENTS = 5_000;
    private static final int PAGE_BYTES = 4 << 20;

    private final GenerationStorage storage;
    private final LogReader log;
    private final Signal progress;
    private final CopyChecks checks;

    /** What the marks said last time, and the log was found to have. */
    private Set<Position> checked = Set.of();

    private long checkedAtRewinds;

    GridLoader(GenerationStorage storage, LogReader log, Signal progress, CopyChecks checks) {
        this.checks = checks;
        this.storage = storage;
        this.log = log;
        this.progress = progress;
    }

    /** Returns whether the documents and some partitions of the grid fit the log. What does not is replaced. */
    private boolean isSound(Map<Integer, Mark> marks) {
        if (!checks.areDocumentsSound(storage)) {
            return false;
        }
        long rewinds = log.rewinds();
        Set<Position> said = GridCopy.mayReflect(marks);
        Position newest = said.stream().reduce(Position.START, Position::max);
        Set<Position> doubted = said.stream()
                .filter(each -> each.equals(newest) || rewinds != checkedAtRewinds || !checked.contains(each))
                .collect(Collectors.toSet());
        if (!checks.isGridSound(storage, doubted)) {
            return false;
        }
        checked = said;
        checkedAtRewinds = rewinds;
        return true;
    }

    /** Returns the partitions' marks if all are loaded and sound. Otherwise it loads some of them, and returns nothing. */
    Optional<Map<Integer, Mark>> marksOnceLoaded(PartitionSet owned) {
        Map<Integer, Mark> marks = storage.grid().map().marks(owned);
        if (!isSound(marks)) {
            return Optional.empty();
        }
        PartitionSet unloaded = owned.filter(partition -> !Mark.covers(marks.get(partition), Position.START));
        if (unloaded.isEmpty()) {
            return Optional.of(marks);
        }
        load(PartitionSet.of(unloaded.stream().limit(PARTITIONS_A_STEP).toArray()));
        progress.raise();
        return Optional.empty();
    }

    private void load(PartitionSet partitions) {
        // Read before the scan, which therefore finds at least all that the checkpoints vouch for.
        Progress stored = storage.documents().checkpoints().read();
        GridCopy grid = storage.grid();
        var plant = new MarkChange.Plant(ThreadLocalRandom.current().nextLong());
        Map<Integer, Long> tokens = Mark.tokensOf(grid.map().change(partitions, partition -> plant));
        PartitionSet intact = PartitionSet.of(tokens.keySet());
        PartitionSet scanned = intact;
        CopyHistory.Visit documents = storage.documents()
                .history()
                .visit(scanned, stored.lowest(scanned).position());
        List<Document> page = List.of();
        do {
            page = storage.documents()
                    .table()
                    .scan(
                            scanned,
                            page.isEmpty() ? null : page.get(page.size() - 1).key(),
                            PAGE_DOCUMENTS,
                            PAGE_BYTES);
            grid.announce(tokens, page);
            if (documents.confirm().isEmpty()) {
                return;
            }
            if (!page.isEmpty()) {
                intact = intact.minus(grid.write(tokens, page));
            }
        } while (!page.isEmpty());
        Progress still = storage.documents().checkpoints().cached();
        grid.map()
                .change(
                        intact,
                        partition -> new MarkChange.Loaded(
                                requireNonNull(tokens.get(partition)),
                                stored.of(partition).min(still.of(partition))));
    }
}
