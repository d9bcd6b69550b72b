package dev.millrace.internal.view.read;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Document;
import dev.millrace.internal.follower.Checkpoints;
import dev.millrace.internal.follower.Progress;
import dev.millrace.internal.view.storage.CopyChecks;
import dev.millrace.internal.view.storage.GenerationStorage;
import dev.millrace.internal.view.storage.IndexVisibility;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Tally;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a generation's documents from the store, where the grid cannot vouch for them. Their checkpoints say how far they have
 * got, once the table has been seen to fit those. It is safe for any number of threads.
 */
final class StoredDocuments {

    private final GenerationStorage storage;
    private final CopyChecks checks;
    private final InstantSource clock;
    private volatile @Nullable Check check;

    /** When a check began that found the table with this id sound. */
    private record Check(Instant began, String copy) {}

    StoredDocuments(GenerationStorage storage, CopyChecks checks, InstantSource clock) {
        this.storage = storage;
        this.checks = checks;
        this.clock = clock;
    }

    GenerationStorage storage() {
        return storage;
    }

    /** Reads a key, or returns nothing if its partition has not reached a position. */
    Optional<GridMap.Lookup> get(String key, Position needed, boolean isExact, boolean askStore) {
        Progress vouched =
                vouchFor(PartitionSet.of(Partitions.of(key)), needed, askStore).orElse(null);
        if (vouched == null) {
            return Optional.empty();
        }
        var found = new ArrayList<Document>(1);
        storage.documents().table().get(List.of(key), found::add);
        // A document from a table that has just been put back is only stale, which a read without `after` may be.
        if ((isExact || found.isEmpty()) && !confirm(vouched)) {
            return Optional.empty();
        }
        return Optional.of(new GridMap.Lookup(found.isEmpty() ? null : GridEntry.of(found.get(0))));
    }

    /** Runs a plan over the documents of some keys, or returns nothing if they are not complete or have yet to be counted. */
    <R> Optional<GridMap.Answer<R>> run(QueryPlan<R> plan, List<String> keys, Position needed) {
        return vouchFor(PartitionSet.ALL, needed, false)
                .filter(vouched -> storage.countsIn(vouched).isKnown())
                .flatMap(vouched -> {
                    Tally<R> tally = plan.tally();
                    storage.documents().table().get(keys, document -> {
                        if (document.state() == Document.State.PRESENT) {
                            tally.add(QueryRow.of(plan.schema(), document.key(), document.body()));
                        }
                    });
                    return confirm(vouched)
                            ? Optional.of(new GridMap.Answer<>(
                                    tally.result(),
                                    storage.countsIn(vouched).total().problems()))
                            : Optional.empty();
                });
    }

    /** Returns checkpoints under which some partitions may be read, if they have reached a position. */
    Optional<Progress> vouchFor(PartitionSet partitions, Position needed, boolean askStore) {
        Checkpoints checkpoints = storage.documents().checkpoints();
        checkpoints.checkNotRefused();
        Instant now = clock.instant();
        Check last = check;
        if (last == null || Duration.between(last.began, now).abs().compareTo(IndexVisibility.TRUST) >= 0) {
            if (!checks.areDocumentsReadable(storage)) {
                return Optional.empty();
            }
            last = new Check(now, checkpoints.cached().copy());
            check = last;
        } else if (askStore && !checkpoints.cached().covers(partitions, needed)) {
            checkpoints.read();
        }
        Progress progress = checkpoints.cached();
        if (!progress.copy().equals(last.copy)) {
            check = null;
            return Optional.empty();
        }
        return progress.covers(partitions, needed) ? Optional.of(progress) : Optional.empty();
    }

    /** Returns whether the table, after it has been read, still holds all that some checkpoints vouch for. */
    boolean confirm(Progress vouched) {
        boolean holds = storage.documents().history().holdsAllOf(vouched);
        if (!holds) {
            check = null;
        }
        return holds;
    }
}
