package dev.millrace.generation;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.grid.GridEntry;
import dev.millrace.grid.GridMap;
import dev.millrace.log.Position;
import dev.millrace.task.DeepStack;
import dev.millrace.view.Projection;
import dev.millrace.view.Verification;
import dev.millrace.view.Verification.Copy;
import dev.millrace.view.Verification.Difference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One run of verify or repair over a generation, a few partitions at a time. */
final class Verifier {
    private static final int LISTED_DIFFERENCES = 10_000;
    private static final long SLICE_BYTES = 24 << 20;
    private static final int FIRST_SLICE = 4;

    /** A repair can lose a race with a fold of the damaged document, so it is checked and tried again. */
    private static final int REPAIR_ROUNDS = 5;

    private static final Duration GRID_PATIENCE = Duration.ofSeconds(30);
    private static final Duration GRID_POLL = Duration.ofMillis(100);

    private final Copies copies;
    private final Generation generation;
    private final Projection projection;
    private final Runnable checkStillLive;
    private final boolean repairs;
    private final List<Difference> differences = new ArrayList<>();
    private Set<String> misindexed = Set.of();
    private long checked;
    private long found;
    private boolean allMended = true;
    private boolean needsReindex;

    Verifier(Copies copies, Generation generation, Projection projection, boolean repairs, Runnable checkStillLive) {
        this.copies = copies;
        this.generation = generation;
        this.projection = projection;
        this.repairs = repairs;
        this.checkStillLive = checkStillLive;
    }

    /** Returns the findings; they count as repaired even if {@link #needsReindex} remains to be seen to. */
    Verification run() {
        return DeepStack.call("verify", this::verifyAll);
    }

    private Verification verifyAll() {
        verifyGridIndexes();
        try (var spool = new Spool(copies.log(), projection)) {
            PartitionSet left = PartitionSet.ALL;
            // Most of the log is read before the first snapshot, so that a repair does not act on old news.
            spool.catchUp(left);
            for (long size = FIRST_SLICE; !left.isEmpty(); ) {
                PartitionSet slice = PartitionSet.of(left.stream().limit(size).toArray());
                long bytes = verify(spool, slice, left);
                size = Math.max(1, Math.min(4 * size, size * SLICE_BYTES / Math.max(1, bytes)));
                left = left.minus(slice);
            }
        }
        differences.sort(Comparator.comparing(Difference::key).thenComparing(Difference::copy));
        return new Verification(checked, found, List.copyOf(differences), repairs && allMended);
    }

    /** Returns whether the index has damage that only a new index can mend. */
    boolean needsReindex() {
        return needsReindex;
    }

    private void verifyGridIndexes() {
        GridMap grid = copies.grid(generation);
        misindexed = grid.misindexed();
        misindexed.forEach(key -> record(new Difference(key, Copy.GRID, Verification.Kind.DIFFERENT)));
        if (repairs && !misindexed.isEmpty()) {
            grid.repairIndexes();
            allMended &= grid.misindexed().isEmpty();
        }
    }

    private long verify(Spool spool, PartitionSet slice, PartitionSet left) {
        for (int round = 0; ; round++) {
            Snapshot snapshot = snapshot(slice);
            spool.catchUp(left);
            boolean mayMend = repairs && round < REPAIR_ROUNDS;
            boolean isDamaged = false;
            for (int partition : slice) {
                for (KeyCheck check : replay(spool, snapshot, partition)) {
                    if (round == 0) {
                        record(check);
                    }
                    isDamaged |= attendTo(check, mayMend);
                }
            }
            if (!isDamaged || !mayMend) {
                allMended &= !isDamaged;
                return snapshot.bytes();
            }
        }
    }

    private Snapshot snapshot(PartitionSet slice) {
        for (long deadline = System.nanoTime() + GRID_PATIENCE.toNanos(); System.nanoTime() < deadline; ) {
            long seen = copies.progress().count();
            Optional<Snapshot> snapshot = Snapshot.take(copies, generation, slice);
            checkStillLive.run();
            if (snapshot.isPresent()) {
                return snapshot.get();
            }
            copies.progress().awaitChange(seen, GRID_POLL);
        }
        throw new MillraceException(Code.NOT_CAUGHT_UP, "the grid is still loading; verify again once it has loaded");
    }

    private Collection<KeyCheck> replay(Spool spool, Snapshot snapshot, int partition) {
        Map<Copy, Position> progress = new EnumMap<>(Copy.class);
        snapshot.copies().forEach(copy -> progress.put(copy, snapshot.progressOf(copy, partition)));
        Map<String, KeyCheck> checks = new HashMap<>();
        snapshot.keysOf(partition)
                .forEach((key, seen) -> checks.put(key, new KeyCheck(projection, key, seen, progress)));
        spool.replay(
                partition,
                (key, event) -> checks.computeIfAbsent(
                                key, unseen -> new KeyCheck(projection, key, new Snapshot.Seen(), progress))
                        .take(event));
        return checks.values();
    }

    private void record(KeyCheck check) {
        checked++;
        check.faults().forEach((copy, kind) -> {
            if (copy != Copy.GRID || !misindexed.contains(check.key())) {
                record(new Difference(check.key(), copy, kind));
            }
        });
    }

    private void record(Difference difference) {
        if (++found <= LISTED_DIFFERENCES) {
            differences.add(difference);
        }
    }

    /** Returns whether the key has damage that a reindex will not mend anyway. */
    private boolean attendTo(KeyCheck check, boolean mayMend) {
        boolean isDamaged = false;
        for (Copy copy : check.faults().keySet()) {
            if (copy != Copy.INDEX || !needsReindex) {
                isDamaged = true;
                if (mayMend) {
                    mend(check, copy);
                }
            }
        }
        return isDamaged;
    }

    private void mend(KeyCheck check, Copy copy) {
        Document truth = check.truth();
        switch (copy) {
            case DOCUMENTS -> copies.table(generation).replace(check.key(), check.revisionIn(copy), truth);
            case GRID ->
                copies.grid(generation)
                        .replace(check.key(), check.revisionIn(copy), truth == null ? null : GridEntry.of(truth));
            case INDEX -> needsReindex = !copies.index(generation).repair(check.key(), check.seen().indexed, truth);
        }
    }
}
