package dev.millrace.internal.view.verify;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.failure.Code;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.internal.task.DeepStack;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.internal.view.storage.GenerationStorage;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.log.LogReader;
import dev.millrace.view.Verification;
import dev.millrace.view.Verification.Copy;
import dev.millrace.view.Verification.Difference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** One run of verify or repair over a generation, a few partitions at a time. */
public final class Verifier {
    private static final int LISTED_DIFFERENCES = 10_000;
    private static final long SLICE_BYTES = 24 << 20;
    private static final int FIRST_SLICE = 4;

    /** A repair can lose a race with a fold of the damaged document, so it is checked and tried again. */
    private static final int REPAIR_ROUNDS = 5;

    private static final Duration GRID_PATIENCE = Duration.ofSeconds(30);
    private static final Backoff GRID_POLL = Backoff.ofMillis(100, 100);

    private final GenerationStorage storage;
    private final LogReader log;
    private final Signal progress;
    private final Projection projection;
    private final Runnable checkStillLive;
    private final boolean repairs;
    private final List<Difference> differences = new ArrayList<>();
    private Set<String> misindexed = Set.of();
    private long checked;
    private long found;
    private boolean allRepaired = true;
    private final Set<Copy> beyondRepair = EnumSet.noneOf(Copy.class);

    public Verifier(
            GenerationStorage storage,
            LogReader log,
            Signal progress,
            Projection projection,
            boolean repairs,
            Runnable checkStillLive) {
        this.storage = storage;
        this.log = log;
        this.progress = progress;
        this.projection = projection;
        this.repairs = repairs;
        this.checkStillLive = checkStillLive;
    }

    /** Returns the findings; they count as repaired even if {@link #needsReindex} remains to be seen to. */
    public Verification run() {
        return DeepStack.call("verify", this::verifyAll);
    }

    private Verification verifyAll() {
        verifyGridIndexes();
        try (var events = new PartitionedEvents(log, projection)) {
            PartitionSet left = PartitionSet.ALL;
            // Most of the log is read before the first snapshot, so that a snapshot is still fresh when a repair acts
            // on it.
            events.catchUp(left);
            for (long size = FIRST_SLICE; !left.isEmpty(); ) {
                PartitionSet slice = PartitionSet.of(left.stream().limit(size).toArray());
                long bytes = verify(events, slice, left);
                size = Math.max(1, Math.min(4 * size, size * SLICE_BYTES / Math.max(1, bytes)));
                left = left.minus(slice);
            }
        }
        differences.sort(Comparator.comparing(Difference::key).thenComparing(Difference::copy));
        return new Verification(checked, found, List.copyOf(differences), repairs && allRepaired);
    }

    /** Returns whether the index has damage that only a new index can fix. */
    public boolean needsReindex() {
        return beyondRepair.contains(Copy.INDEX);
    }

    private void verifyGridIndexes() {
        GridMap grid = storage.grid().map();
        misindexed = grid.misindexed();
        misindexed.forEach(key -> record(new Difference(key, Copy.GRID, Verification.Kind.DIFFERENT)));
        if (repairs && !misindexed.isEmpty()) {
            grid.repairIndexes();
            allRepaired &= grid.misindexed().isEmpty();
        }
    }

    private long verify(PartitionedEvents events, PartitionSet slice, PartitionSet left) {
        for (int round = 0; ; round++) {
            CopySnapshot snapshot = snapshot(slice);
            events.catchUp(left);
            boolean mayRepair = repairs && round < REPAIR_ROUNDS;
            boolean isDamaged = false;
            for (int partition : slice) {
                for (KeyCheck check : replay(events, snapshot, partition)) {
                    if (round == 0) {
                        record(check);
                    }
                    isDamaged |= attendTo(check, mayRepair);
                }
            }
            if (!isDamaged || !mayRepair) {
                allRepaired &= !isDamaged;
                return snapshot.bytes();
            }
        }
    }

    private CopySnapshot snapshot(PartitionSet slice) {
        for (var wait = new Wait(progress, GRID_PATIENCE, GRID_POLL); !wait.isOver(); wait.pause()) {
            Optional<CopySnapshot> snapshot = CopySnapshot.take(storage.copies(), slice);
            checkStillLive.run();
            if (snapshot.isPresent()) {
                return snapshot.get();
            }
        }
        throw Code.NOT_CAUGHT_UP.failure("the grid is still loading; verify again once it has loaded");
    }

    private Collection<KeyCheck> replay(PartitionedEvents events, CopySnapshot snapshot, int partition) {
        Map<String, KeyCheck> checks = new HashMap<>();
        Function<String, KeyCheck> checkOf =
                key -> checks.computeIfAbsent(key, first -> snapshot.check(projection, partition, key));
        snapshot.keysOf(partition).forEach(key -> checks.put(key, snapshot.check(projection, partition, key)));
        events.replay(partition, (key, event) -> checkOf.apply(key).take(event));
        return checks.values();
    }

    private void record(KeyCheck check) {
        checked++;
        for (KeyCheck.Fault fault : check.faults()) {
            if (fault.copy().kind() != Copy.GRID || !misindexed.contains(check.key())) {
                record(new Difference(check.key(), fault.copy().kind(), fault.kind()));
            }
        }
    }

    private void record(Difference difference) {
        if (++found <= LISTED_DIFFERENCES) {
            differences.add(difference);
        }
    }

    /** Returns whether the key has damage that a reindex will not fix anyway. */
    private boolean attendTo(KeyCheck check, boolean mayRepair) {
        boolean isDamaged = false;
        for (KeyCheck.Fault fault : check.faults()) {
            Copy copy = fault.copy().kind();
            if (!beyondRepair.contains(copy)) {
                isDamaged = true;
                if (mayRepair && !fault.copy().repair(check.key(), fault.held(), check.correct())) {
                    beyondRepair.add(copy);
                }
            }
        }
        return isDamaged;
    }
}
