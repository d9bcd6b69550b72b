package dev.millrace.internal.view.write;

import static java.util.Objects.requireNonNull;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Document;
import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.follower.Counts;
import dev.millrace.internal.follower.Progress;
import dev.millrace.internal.view.storage.CopyChecks;
import dev.millrace.internal.view.storage.CopyHistory;
import dev.millrace.internal.view.storage.DocumentsCopy;
import dev.millrace.internal.view.storage.GenerationStorage;
import dev.millrace.internal.view.storage.GridCopy;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.Mark;
import dev.millrace.spi.grid.MarkChange;
import dev.millrace.spi.log.LogReader;
import dev.millrace.spi.query.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Reads partitions of the stored documents, to fill the grid (at a start, after a member was lost, when a view returns) and to
 * count them where their counts are not certain. It does a few at a time, so that folding goes on in between. For one thread.
 */
final class PartitionLoader {

    private static final long BYTES_A_STEP = 8 << 20;
    private static final int UNCOUNTED_PARTITIONS_A_STEP = 16;

    private final GenerationStorage storage;
    private final LogReader log;
    private final Signal progress;
    private final CopyChecks checks;
    private final Supplier<Map<String, Schema>> schemas;

    /** For each partition, the newest event that a count has seen ahead of the checkpoint. Until then another is in vain. */
    private final Position[] countableAt =
            Collections.nCopies(Partitions.COUNT, Position.START).toArray(Position[]::new);

    /** What the marks said last time, and the log was found to have. */
    private Set<Position> checked = Set.of();

    private long checkedAtRewinds;

    /** The marks of the partitions that are loaded, and whether there may be more to read. */
    record Loaded(Map<Integer, Mark> marks, boolean hasMore) {}

    /** Takes the schemas under which the documents are to be counted, by the names of their counts. */
    PartitionLoader(
            GenerationStorage storage,
            LogReader log,
            Signal progress,
            CopyChecks checks,
            Supplier<Map<String, Schema>> schemas) {
        this.storage = storage;
        this.log = log;
        this.progress = progress;
        this.checks = checks;
        this.schemas = schemas;
    }

    Map<String, Schema> schemas() {
        return schemas.get();
    }

    /** Reads a few of the partitions that need it. Returns nothing if a copy does not fit the log, and is being replaced. */
    Optional<Loaded> advance(PartitionSet owned) {
        Map<Integer, Mark> marks = marksOf(owned);
        if (!isSound(marks)) {
            return Optional.empty();
        }
        // Read before the scan, which therefore finds at least all that the checkpoints vouch for.
        Progress saved = storage.documents().checkpoints().cached();
        Map<String, Schema> counted = schemas.get();
        PartitionSet unloaded = unloaded(owned, marks);
        PartitionSet uncounted = dueForCount(owned, saved, counted);
        PartitionSet step = firstOf(unloaded.plus(uncounted), storage.countsIn(saved));
        if (step.isEmpty()) {
            return Optional.of(new Loaded(loadedAmong(marks), false));
        }
        read(saved, step.filter(unloaded::contains), new Recount(counted, step.filter(uncounted::contains), saved));
        progress.raise();
        return Optional.of(new Loaded(loadedAmong(marksOf(owned)), true));
    }

    /** Returns whether a partition waits to be counted until its checkpoint has moved on, and that has now happened. */
    boolean isRecountDue(PartitionSet owned) {
        return !dueForCount(owned, storage.documents().checkpoints().cached(), schemas.get())
                .isEmpty();
    }

    private PartitionSet dueForCount(PartitionSet owned, Progress saved, Map<String, Schema> counted) {
        return counted.keySet().stream()
                .map(name -> owned.minus(saved.countsOf(name).exact()))
                .reduce(PartitionSet.NONE, PartitionSet::plus)
                .filter(partition -> !countableAt[partition].isAfter(saved.of(partition)));
    }

    private Map<Integer, Mark> marksOf(PartitionSet owned) {
        return storage.wantsGrid() ? storage.grid().map().marks(owned) : Map.of();
    }

    private PartitionSet unloaded(PartitionSet owned, Map<Integer, Mark> marks) {
        PartitionSet lacking = owned.filter(partition -> {
            Mark mark = marks.get(partition);
            return mark == null || !(mark.loaded() || mark.isEvicted());
        });
        return storage.wantsGrid()
                        && !lacking.isEmpty()
                        && storage.grid().space().admits(storage.generation().grid())
                ? lacking
                : PartitionSet.NONE;
    }

    private static Map<Integer, Mark> loadedAmong(Map<Integer, Mark> marks) {
        var loaded = new HashMap<>(marks);
        loaded.values().removeIf(mark -> !mark.loaded());
        return loaded;
    }

    private static PartitionSet firstOf(PartitionSet due, Counts counts) {
        var chosen = new ArrayList<Integer>();
        long bytes = 0;
        for (int partition : due) {
            if (bytes < BYTES_A_STEP) {
                chosen.add(partition);
                bytes += counts.known().contains(partition)
                        ? counts.partitions().get(partition).bytes()
                        : BYTES_A_STEP / UNCOUNTED_PARTITIONS_A_STEP;
            }
        }
        return PartitionSet.of(chosen);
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

    private void read(Progress saved, PartitionSet unloaded, Recount recount) {
        var plant = new MarkChange.Plant(ThreadLocalRandom.current().nextLong());
        Map<Integer, Long> tokens = unloaded.isEmpty()
                ? Map.of()
                : Mark.tokensOf(storage.grid().map().change(unloaded, partition -> plant));
        PartitionSet intact = PartitionSet.of(tokens.keySet());
        PartitionSet scanned = intact.plus(recount.partitions());
        DocumentsCopy documents = storage.documents();
        CopyHistory.Visit visit =
                documents.history().visit(scanned, saved.lowest(scanned).position());
        for (Iterator<List<Document>> pages = documents.table().pages(scanned).iterator(); pages.hasNext(); ) {
            List<Document> page = pages.next();
            page.forEach(recount::add);
            List<Document> wanted = in(intact, page);
            if (!wanted.isEmpty()) {
                storage.grid().announce(tokens, wanted);
                if (visit.confirm().isEmpty()) {
                    return;
                }
                intact = intact.minus(storage.grid().write(tokens, wanted));
            }
            if (intact.isEmpty() && recount.partitions().isEmpty()) {
                return;
            }
        }
        if (visit.confirm().isEmpty()) {
            return;
        }
        Progress still = documents.checkpoints().cached();
        if (!intact.isEmpty()) {
            storage.grid()
                    .map()
                    .change(
                            intact,
                            partition -> new MarkChange.Loaded(
                                    requireNonNull(tokens.get(partition)),
                                    saved.of(partition).min(still.of(partition))));
        }
        if (!recount.partitions().isEmpty()) {
            documents.checkpoints().recount(now -> recount.applyTo(now));
            recount.partitions().forEach(partition -> countableAt[partition] = recount.newest(partition));
        }
    }

    static List<Document> in(PartitionSet partitions, List<Document> documents) {
        return partitions.equals(PartitionSet.ALL)
                ? documents
                : documents.stream()
                        .filter(document -> partitions.contains(document.partition()))
                        .toList();
    }
}
