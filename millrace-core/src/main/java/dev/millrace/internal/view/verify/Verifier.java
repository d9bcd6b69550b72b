package dev.millrace.internal.view.verify;

import dev.millrace.failure.Code;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.internal.task.DeepStack;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.internal.view.fold.TableFold;
import dev.millrace.internal.view.storage.GenerationStorage;
import dev.millrace.internal.view.storage.ViewCopy;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.view.Verification;
import dev.millrace.view.Verification.Copy;
import dev.millrace.view.Verification.Difference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** One run of verify or repair over a generation. */
public final class Verifier {
    private static final int LISTED_DIFFERENCES = 10_000;
    private static final Comparator<Difference> ORDER =
            Comparator.comparing(Difference::key).thenComparing(Difference::copy);
    private static final int KEYS_BETWEEN_CHECKS = 4_096;

    /** A repair can lose a race with a fold of the damaged document, so it is checked and tried again. */
    private static final int REPAIR_ROUNDS = 5;

    private static final Duration GRID_PATIENCE = Duration.ofSeconds(30);
    private static final Backoff GRID_POLL = Backoff.ofMillis(100, 100);

    private final GenerationStorage storage;

    private final Signal progress;
    private final TableFold fold;
    private final Runnable checkStillLive;
    private final boolean repairs;
    private final List<Difference> differences = new ArrayList<>();
    private Set<String> misindexed = Set.of();
    private long replayed;
    private long checked;
    private long unchecked;
    private long found;
    private boolean allRepaired = true;
    private final Set<Copy> beyondRepair = EnumSet.noneOf(Copy.class);

    public Verifier(
            GenerationStorage storage,
            Signal progress,
            Projection projection,
            boolean repairs,
            Runnable checkStillLive) {
        this.storage = storage;

        this.progress = progress;
        this.fold = storage.foldOf(projection);
        this.repairs = repairs;
        this.checkStillLive = checkStillLive;
    }

    /** Returns the findings; they count as repaired even if {@link #needsReindex} remains to be seen to. */
    public Verification run() {
        return DeepStack.call("verify", this::verifyAll);
    }

    /** Joins two comparisons of the same keys. */
    public static Verification both(Verification one, Verification other) {
        return new Verification(
                Math.max(one.checked(), other.checked()),
                one.unchecked() + other.unchecked(),
                one.found() + other.found(),
                Stream.concat(one.differences().stream(), other.differences().stream())
                        .sorted(ORDER)
                        .limit(LISTED_DIFFERENCES)
                        .toList(),
                one.repaired() && other.repaired());
    }

    private Verification verifyAll() {
        verifyGridIndexes();
        KeySelection damaged = verify(KeySelection.all(), 0);
        for (int round = 1; repairs && round <= REPAIR_ROUNDS && !damaged.isEmpty(); round++) {
            damaged = verify(damaged, round);
        }
        allRepaired &= damaged.isEmpty();
        differences.sort(ORDER);
        return new Verification(checked, unchecked, found, List.copyOf(differences), repairs && allRepaired);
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

    /** Returns the keys that were found damaged. Only the first round's findings are recorded. */
    private KeySelection verify(KeySelection keys, int round) {
        var damaged = new KeySelection();
        try (var replay = new KeyReplay(fold, keys)) {
            // The slowest reads come first, so that the others are still fresh when a repair acts on them.
            replay.catchUp();
            storage.copies().stream()
                    .sorted(Comparator.comparing((ViewCopy copy) -> copy.kind() != Copy.INDEX))
                    .forEach(copy -> scan(replay, copy));
            replay.catchUp();
            replay.forEach(check -> {
                if (++replayed % KEYS_BETWEEN_CHECKS == 0) {
                    checkStillLive.run();
                }
                if (check.isUncheckable()) {
                    unchecked += round == 0 ? 1 : 0;
                    return;
                }
                if (round == 0) {
                    record(check);
                }
                if (attendTo(check, repairs && round < REPAIR_ROUNDS)) {
                    damaged.add(check.key());
                }
            });
        } catch (TableFold.Purged e) {
            throw Code.WRONG_STATE.failure(
                    "a purge has overtaken the view, which is being rebuilt; verify again afterwards", e);
        }
        return damaged;
    }

    /** A grid that the view has left since is no longer waited for. */
    private void scan(KeyReplay replay, ViewCopy copy) {
        for (var wait = new Wait(progress, GRID_PATIENCE, GRID_POLL); !wait.isOver(); wait.pause()) {
            boolean isRead = replay.scan(copy);
            checkStillLive.run();
            if (isRead || storage.copies().stream().noneMatch(other -> other.kind() == copy.kind())) {
                return;
            }
        }
        throw Code.NOT_CAUGHT_UP.failure("the grid is still loading; verify again once it has loaded");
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
