package dev.millrace.internal.follower;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Catalog;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.catalog.CatalogRecord;
import dev.millrace.internal.catalog.Records;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogReader;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One follower's checkpoints: a single record of the catalog, shared by all members. It is safe for any number of threads. */
public final class Checkpoints {
    /** Begins the name of each follower's record. */
    public static final String PREFIX = "checkpoint/";

    private final CatalogRecord<Progress> record;
    private final LogReader log;
    private final String follower;
    private final Progress none;

    private volatile @Nullable MillraceException refusal;

    public Checkpoints(Catalog catalog, LogReader log, String follower) {
        this.log = log;
        this.follower = follower;
        this.none = new Progress(log.id(), List.of());
        this.record = new CatalogRecord<>(new Records<>(catalog, new ProgressFormat()), PREFIX + follower, none);
    }

    /** Returns what this member last read or wrote. Checkpoints only rise, so it errs on the safe side. */
    public Progress cached() {
        return record.cached();
    }

    public Progress read() {
        return record.read();
    }

    /**
     * Reads the checkpoints, and checks that the log is the one that they were made from.
     *
     * @throws MillraceException {@code log_mismatch} if it is not
     */
    public Progress readChecked() {
        for (Progress progress = read(); ; ) {
            try {
                return check(progress);
            } catch (MillraceException e) {
                if (e.code() != Code.LOG_MISMATCH) {
                    throw e;
                }
                // The catalog may have been put back together with the log, after the checkpoints were read.
                Progress again = read();
                if (again.equals(progress)) {
                    refusal = e;
                    throw e;
                }
                progress = again;
            }
        }
    }

    private Progress check(Progress progress) {
        if (!progress.log().equals(log.id())) {
            throw refuse("was built from another log");
        }
        for (Progress.Span span : progress.spans()) {
            if (!span.checkpoint().isIn(log)) {
                throw refuse(
                        "has taken in an event at " + span.checkpoint().position() + " that the log no longer has");
            }
        }
        refusal = null;
        return progress;
    }

    /** Throws again what the last {@link #readChecked} threw about the log, if anything. */
    public void checkNotRefused() {
        MillraceException last = refusal;
        if (last != null) {
            throw new MillraceException(last.code(), last.getMessage());
        }
    }

    /** Gives every partition its first checkpoint, unless the follower has ever had one. */
    public void beginAt(Checkpoint first) {
        record.create(none.raise(PartitionSet.ALL, first));
    }

    /** Gives the copy that the work goes into an id, unless it has one, and returns the progress that names it. */
    public Progress nameCopy() {
        String id = UUID.randomUUID().toString();
        return record.updateCached(progress -> progress.ofCopy(id));
    }

    /**
     * Saves the batch (from, to] for some partitions in one write, unless they are there already.
     *
     * @param writes what the copy's history counted after the batch; 0 if the batch wrote nothing
     * @return false, having saved nothing, if the catalog has been put back to before the batch's start, or the log to
     *     before its end
     */
    public boolean raise(PartitionSet partitions, Position from, Checkpoint to, long writes) {
        return raise(partitions, from, to, writes, Progress::counts);
    }

    /** As the other {@code raise}, and saves in the same write the counts that a function makes of the progress before. */
    public boolean raise(
            PartitionSet partitions,
            Position from,
            Checkpoint to,
            long writes,
            Function<Progress, Map<String, Counts>> counts) {
        // A failover during a slow batch would otherwise leave a checkpoint that no start accepts.
        if (!to.equals(Checkpoint.START) && !to.isIn(log)) {
            return false;
        }
        return record.updateCached(progress -> progress.covers(partitions, from) && isStillInLog(progress)
                        ? progress.raise(partitions, to).withWrites(writes).withCounts(counts.apply(progress))
                        : progress)
                .covers(partitions, to.position());
    }

    /** Changes the counts alone, to what a function makes of the stored progress. */
    public void recount(Function<Progress, Map<String, Counts>> counts) {
        record.update(progress -> progress.copy().isEmpty() ? progress : progress.withCounts(counts.apply(progress)));
    }

    /** A restored catalog gives its stamps out again, so a write could otherwise bring back checkpoints that were lost. */
    private boolean isStillInLog(Progress progress) {
        return progress.spans().stream()
                .allMatch(span -> log.has(span.checkpoint().position()));
    }

    private MillraceException refuse(String fault) {
        return Code.LOG_MISMATCH.failure(
                follower + " " + fault + "; set `log` to the log that it followed, restore a document store that is no"
                        + " newer than this log, or set `site` to a new name to build the views and consumers afresh from this log");
    }
}
