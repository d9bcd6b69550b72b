package dev.millrace.internal.view.storage;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.ViewCatalog;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.internal.view.fold.TableFold;
import dev.millrace.internal.view.storage.CopyHistory.HistoryVerdict;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogReader;
import dev.millrace.view.Verification;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Locale;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks that a generation's copies fit the log and the catalog, and has a copy that does not made again. Followers ask at each review, and readers whenever they have reason to doubt. It is safe for any number of threads.
 */
public record CopyChecks(LogReader log, ViewCatalog catalog, InstantSource clock) {
    private static final Logger LOG = LoggerFactory.getLogger(CopyChecks.class);

    public boolean areDocumentsSound(GenerationStorage storage) {
        HistoryVerdict verdict = storage.documents().history().check();
        // Reads wait for the floor, so they would wait in vain for one that has been lost.
        boolean isSound =
                verdict == HistoryVerdict.SOUND && log.has(storage.generation().floor());
        if (!isSound) {
            Position head = log.head();
            String cause = (verdict == HistoryVerdict.SOUND ? HistoryVerdict.AHEAD : verdict).cause;
            replace(
                    storage.generation(),
                    "table of documents",
                    cause,
                    entry -> entry.withDocumentsLost(storage.generation(), head));
        }
        return isSound;
    }

    /** Has a copy made again that retention or a purge has overtaken, as after its site was forgotten. */
    public void replaceOvertaken(Generation generation, Verification.Copy copy) {
        Position head = log.head();
        replace(
                generation,
                copy.name().toLowerCase(Locale.ROOT) + " copy",
                "lacks events that have been erased or have expired",
                entry -> switch (copy) {
                    case DOCUMENTS -> entry.withDocumentsLost(generation, head);
                    case GRID -> entry.withGridLost(generation);
                    default -> entry.withIndexLost(generation);
                });
    }

    /** Returns whether work on a copy can go on from a position, and has the copy made again if it never can. */
    public boolean standsAt(Generation generation, Verification.Copy copy, TableFold.Standing standing) {
        if (standing == TableFold.Standing.OVERTAKEN) {
            replaceOvertaken(generation, copy);
        }
        return standing == TableFold.Standing.SOUND;
    }

    /** Returns whether reads may use the documents. That needs no log unless they have gone back. */
    public boolean areDocumentsReadable(GenerationStorage storage) {
        storage.documents().checkpoints().read();
        // A table that has been swept comes back empty, and as sound as a new one.
        return (storage.documents().history().hasOnlyAdvanced() || areDocumentsSound(storage))
                && catalog.read(ViewCatalog.keyOf(storage.generation().outline().name())).kept().stream()
                        .anyMatch(each ->
                                each.documents().equals(storage.generation().documents()));
    }

    /** Takes what some of the grid's marks say that their partitions may reflect. */
    public boolean isGridSound(GenerationStorage storage, Set<Position> mayReflect) {
        boolean isSound = mayReflect.stream().allMatch(log::has);
        if (!isSound) {
            replace(
                    storage.generation(),
                    "grid",
                    HistoryVerdict.AHEAD.cause,
                    entry -> entry.withGridLost(storage.generation()));
        }
        return isSound;
    }

    public boolean isIndexSound(GenerationStorage storage) {
        Instant began = clock.instant();

        IndexVisibility visibility = storage.index().visibility();
        Position shown = visibility.shown();
        HistoryVerdict verdict = storage.index().history().check();
        if (verdict != HistoryVerdict.SOUND) {
            loseIndex(storage, verdict);
            return false;
        }
        if (shown != null && !storage.indexCheckpoints().cached().covers(PartitionSet.ALL, shown)) {
            visibility.forget();
        }
        visibility.checkedAt(began, log.rewinds());
        return true;
    }

    /**
     * Returns whether a search may use the index. That needs no log unless the index has gone back, and goes by the checkpoints
     * last read while the catalog is down.
     */
    public boolean isIndexTrusted(GenerationStorage storage, BooleanSupplier storeIsUp) {
        Instant now = clock.instant();
        long rewinds = log.rewinds();
        IndexVisibility visibility = storage.index().visibility();
        if (visibility.isTrusted(now, rewinds)) {
            return true;
        }
        if (storeIsUp.getAsBoolean()) {
            storage.index().checkpoints().read();
        }
        if (!storage.index().history().hasOnlyAdvanced()) {
            return isIndexSound(storage);
        }
        visibility.checkedAt(now, rewinds);
        return true;
    }

    private void loseIndex(GenerationStorage storage, HistoryVerdict verdict) {
        storage.index().visibility().forget();
        replace(
                storage.generation(),
                "search index",
                verdict.cause,
                entry -> entry.withIndexLost(storage.generation()));
    }

    private void replace(Generation generation, String copy, String cause, UnaryOperator<ViewEntry> change) {
        String view = ViewCatalog.keyOf(generation.outline().name());
        ViewEntry before = catalog.read(view);
        if (!change.apply(before).equals(before)) {
            LOG.warn(
                    "The {} of view {} {}; it is made again",
                    copy,
                    generation.outline().name(),
                    cause);
            catalog.update(view, change);
        }
    }
}
