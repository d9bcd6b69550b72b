package dev.millrace.follower;

import static java.util.Objects.requireNonNull;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Catalog;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import dev.millrace.log.LogReader;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One follower's checkpoints: a single record of the catalog, shared by all members. It is safe for any number of threads. */
public final class Checkpoints {
    /** Begins the name of each follower's record. */
    public static final String PREFIX = "checkpoint/";

    private final Catalog catalog;
    private final LogReader log;
    private final String follower;
    private final AtomicReference<Known> known;
    private volatile @Nullable MillraceException refusal;

    private record Known(long stamp, Progress progress) {}

    public Checkpoints(Catalog catalog, LogReader log, String follower) {
        this.catalog = catalog;
        this.log = log;
        this.follower = follower;
        this.known = new AtomicReference<>(new Known(Catalog.ABSENT, new Progress(log.id(), List.of())));
    }

    /** Returns what this member last read or wrote. Checkpoints only rise, so it errs on the safe side. */
    public Progress cached() {
        return requireNonNull(known.get()).progress;
    }

    public Progress read() {
        return fetch().progress;
    }

    /**
     * Reads the checkpoints, and checks that the log is the one that they were made from.
     *
     * @throws MillraceException {@code log_mismatch} if it is not
     */
    public Progress readChecked() {
        Progress progress = read();
        if (!progress.log().equals(log.id())) {
            throw refuse("was built from another log");
        }
        for (Progress.Span span : progress.spans()) {
            if (!Checkpoint.at(log, span.checkpoint().position()).equals(span.checkpoint())) {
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
        catalog.compareAndSet(
                PREFIX + follower,
                Catalog.ABSENT,
                Json.of(new Progress(log.id(), List.of(new Progress.Span(PartitionSet.ALL, first)))));
    }

    /** Saves a checkpoint for some partitions in one write, unless they are there already. */
    public void raise(PartitionSet partitions, Checkpoint to) {
        for (Known seen = requireNonNull(known.get()); ; seen = fetch()) {
            Progress raised = seen.progress.raise(partitions, to);
            if (raised.equals(seen.progress)) {
                return;
            }
            if (catalog.compareAndSet(PREFIX + follower, seen.stamp, Json.of(raised))) {
                learn(new Known(seen.stamp + 1, raised));
                return;
            }
        }
    }

    private Known fetch() {
        Known before = requireNonNull(known.get());
        Known stored = catalog.get(PREFIX + follower)
                .map(record -> new Known(record.stamp(), record.value().as(Progress.class)))
                .orElseGet(() -> new Known(Catalog.ABSENT, new Progress(log.id(), List.of())));
        // The store has the last word over all that was known before the read, even if it has been restored since.
        if (!known.compareAndSet(before, stored)) {
            learn(stored);
        }
        return stored;
    }

    private void learn(Known news) {
        known.updateAndGet(held -> news.stamp > held.stamp ? news : held);
    }

    private MillraceException refuse(String fault) {
        var mismatch = new MillraceException(
                Code.LOG_MISMATCH,
                follower + " " + fault + "; set `log` to the log that it followed, or set `site` to a new name to build"
                        + " the views and consumers afresh from this log");
        refusal = mismatch;
        return mismatch;
    }
}
