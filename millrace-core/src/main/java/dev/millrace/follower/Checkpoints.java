package dev.millrace.follower;

import static java.util.Objects.requireNonNull;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Catalog;
import dev.millrace.document.Records;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.log.LogReader;
import dev.millrace.log.Position;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One follower's checkpoints: a single record of the catalog, shared by all members. It is safe for any number of threads. */
public final class Checkpoints {
    /** Begins the name of each follower's record. */
    public static final String PREFIX = "checkpoint/";

    private final Records<Progress> records;
    private final LogReader log;
    private final String follower;
    private final Progress none;
    private final AtomicReference<Records.Read<Progress>> known;
    private volatile @Nullable MillraceException refusal;

    public Checkpoints(Catalog catalog, LogReader log, String follower) {
        this.records = new Records<>(catalog, new ProgressFormat());
        this.log = log;
        this.follower = follower;
        this.none = new Progress(log.id(), List.of());
        this.known = new AtomicReference<>(Records.Read.absent(none));
    }

    /** Returns what this member last read or wrote. Checkpoints only rise, so it errs on the safe side. */
    public Progress cached() {
        return requireNonNull(known.get()).value();
    }

    public Progress read() {
        return fetch().value();
    }

    /**
     * Reads the checkpoints, and checks that the log is the one that they were made from.
     *
     * @throws MillraceException {@code log_mismatch} if it is not
     */
    public Progress readChecked() {
        try {
            return check(read());
        } catch (MillraceException e) {
            if (e.code() == Code.LOG_MISMATCH) {
                refusal = e;
            }
            throw e;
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
        records.replace(PREFIX + follower, Records.Read.absent(none), none.raise(PartitionSet.ALL, first));
    }

    /** Gives the copy that the work goes into an id, unless it has one, and returns the progress that names it. */
    public Progress nameCopy() {
        String id = UUID.randomUUID().toString();
        return update(progress -> progress.ofCopy(id));
    }

    /**
     * Saves the batch (from, to] for some partitions in one write, unless they are there already.
     *
     * @param writes what the copy's history counted after the batch; 0 if the batch wrote nothing
     * @return false, having saved nothing, if the catalog has been put back to before the batch's start, or the log to
     *     before its end
     */
    public boolean raise(PartitionSet partitions, Position from, Checkpoint to, long writes) {
        // A failover during a slow batch would otherwise leave a checkpoint that no start accepts.
        if (!to.equals(Checkpoint.START) && !to.isIn(log)) {
            return false;
        }
        return update(progress -> progress.covers(partitions, from)
                        ? progress.raise(partitions, to).withWrites(writes)
                        : progress)
                .covers(partitions, to.position());
    }

    private Progress update(UnaryOperator<Progress> change) {
        for (Records.Read<Progress> seen = requireNonNull(known.get()); ; seen = fetch()) {
            Progress changed = change.apply(seen.value());
            if (changed.equals(seen.value())) {
                return changed;
            }
            Optional<Records.Read<Progress>> written = records.replace(PREFIX + follower, seen, changed);
            if (written.isPresent()) {
                learn(written.get());
                return changed;
            }
        }
    }

    private Records.Read<Progress> fetch() {
        Records.Read<Progress> before = requireNonNull(known.get());
        Records.Read<Progress> stored = records.get(PREFIX + follower, none, before);
        // The store has the last word over all that was known before the read, even if it has been restored since.
        if (!known.compareAndSet(before, stored)) {
            learn(stored);
        }
        return stored;
    }

    private void learn(Records.Read<Progress> news) {
        known.updateAndGet(held -> news.stamp() > held.stamp() ? news : held);
    }

    private MillraceException refuse(String fault) {
        return new MillraceException(
                Code.LOG_MISMATCH,
                follower + " " + fault + "; set `log` to the log that it followed, restore a document store that is no"
                        + " newer than this log, or set `site` to a new name to build the views and consumers afresh from this log");
    }
}
