package dev.millrace.generation;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.generation.CopyHistory.Verdict;
import dev.millrace.log.Position;
import dev.millrace.query.Field;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks that a generation's copies fit the log and the catalog, and has a copy that does not made again. Followers ask
 * about once a second, and readers whenever they have reason to doubt. It is safe for any number of threads.
 */
final class CopyChecks {
    private static final Logger LOG = LoggerFactory.getLogger(CopyChecks.class);

    private final Copies copies;
    private final ViewCatalog catalog;
    private final InstantSource clock;

    CopyChecks(Copies copies, ViewCatalog catalog, InstantSource clock) {
        this.copies = copies;
        this.catalog = catalog;
        this.clock = clock;
    }

    boolean areDocumentsSound(Generation generation) {
        Verdict verdict = copies.documentHistory(generation).check(true);
        // Reads wait for the floor, so they would wait in vain for one that has been lost.
        boolean isSound = verdict == Verdict.SOUND && isInLog(generation.floor());
        if (!isSound) {
            Position head = copies.log().head();
            String cause = (verdict == Verdict.SOUND ? Verdict.AHEAD : verdict).cause;
            replace(generation, "table of documents", cause, entry -> entry.withDocumentsLost(generation, head));
        }
        return isSound;
    }

    /** Takes what some of the grid's marks say that their partitions may reflect. */
    boolean isGridSound(Generation generation, Set<Position> mayReflect) {
        boolean isSound = mayReflect.stream().allMatch(this::isInLog);
        if (!isSound) {
            replace(generation, "grid", Verdict.AHEAD.cause, entry -> entry.withGridLost(generation));
        }
        return isSound;
    }

    boolean isIndexSound(Generation generation) {
        Instant began = clock.instant();
        // Format 1 read dates in another way, so such an index would disagree with the grid.
        boolean hasDates =
                generation.outline().schema().fields().stream().anyMatch(field -> field.type() == Field.Type.DATE);
        Visibility visibility = copies.visibility(generation);
        Position shown = visibility.shown();
        Verdict verdict = copies.indexHistory(generation).check(!hasDates);
        if (verdict != Verdict.SOUND) {
            loseIndex(generation, verdict);
            return false;
        }
        if (shown != null && !copies.indexCheckpoints(generation).cached().covers(PartitionSet.ALL, shown)) {
            visibility.forget();
        }
        visibility.checkedAt(began, copies.log().rewinds());
        return true;
    }

    /** Returns whether a search may use the index, which needs neither the log nor the catalog unless it has gone back. */
    boolean isIndexTrusted(Generation generation) {
        Instant now = clock.instant();
        long rewinds = copies.log().rewinds();
        Visibility visibility = copies.visibility(generation);
        if (visibility.isTrusted(now, rewinds)) {
            return true;
        }
        if (!copies.indexHistory(generation).hasOnlyAdvanced()) {
            return isIndexSound(generation);
        }
        visibility.checkedAt(now, rewinds);
        return true;
    }

    void loseIndex(Generation generation, Verdict verdict) {
        copies.visibility(generation).forget();
        replace(generation, "search index", verdict.cause, entry -> entry.withIndexLost(generation));
    }

    private boolean isInLog(Position position) {
        return position.equals(Position.START) || copies.log().hasEventAt(position);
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
