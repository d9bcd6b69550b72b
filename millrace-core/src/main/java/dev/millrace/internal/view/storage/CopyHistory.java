package dev.millrace.internal.view.storage;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.HistoryRecord;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.catalog.Records;
import dev.millrace.internal.follower.Checkpoint;
import dev.millrace.internal.follower.Checkpoints;
import dev.millrace.internal.follower.Progress;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogReader;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a table of documents, or an index, still fits the log and its checkpoints. Any of the three can be put
 * back to an earlier state without the others, so the copy keeps a record of its own, which goes back with it.
 *
 * <ul>
 *   <li>Before documents are written, the record names the newest event that they may reflect. If the log lacks that
 *       event, the copy holds what never happened.
 *   <li>The record counts its own writes, one of which follows each batch's documents. The checkpoint, saved after that,
 *       repeats the count. If the record's count is lower, the copy lacks what the checkpoint vouches for.
 * </ul>
 *
 * <p>Each write is a compare-and-set on a record that has been checked, so a writer cannot cover such evidence up. It is
 * safe for any number of threads.
 */
public final class CopyHistory {
    private final HistoryRecord record;
    private final Checkpoints checkpoints;
    private final LogReader log;
    private final AtomicReference<@Nullable CheckedRecord> checked = new AtomicReference<>();

    private volatile @Nullable Complete complete;

    /** For as long as the record has this tag, some partitions hold all up to a position, whatever their checkpoints say. */
    private record Complete(String tag, PartitionSet partitions, Position position) {}

    /** What the record stores. Its properties are only ever added to. */
    private record StoredHistory(int version, String copy, String position, String eventId, long writes) {
        static StoredHistory of(String copy, Checkpoint mayReflect, long writes) {
            return new StoredHistory(
                    Records.VERSION, copy, mayReflect.position().toString(), mayReflect.eventId(), writes);
        }

        static StoredHistory of(HistoryRecord.Seen seen) {
            StoredHistory stored = seen.value().as(StoredHistory.class);
            Limits.checkFormat("the history of a view's copy", stored.version, Records.VERSION);
            return stored;
        }

        Checkpoint mayReflect() {
            return new Checkpoint(Position.parse(position), eventId);
        }

        boolean holdsAllOf(Progress progress) {
            return copy.equals(progress.copy()) && writes >= progress.writes();
        }
    }

    /** A record that was found right, or was written on top of one, while the log had been put back so many times. */
    private record CheckedRecord(String tag, StoredHistory stored, long rewinds) {}

    /** What a check found. */
    public enum HistoryVerdict {
        SOUND(""),

        OLDER("has been put back to an earlier state, or replaced"),
        AHEAD("holds events that the log has lost");

        final String cause;

        HistoryVerdict(String cause) {
            this.cause = cause;
        }
    }

    /** Writes the record, and perhaps documents with it, as {@link HistoryRecord#writeHistory} does. */
    public interface RecordWrite {
        Optional<String> run(String seenTag, Json value);
    }

    CopyHistory(HistoryRecord record, Checkpoints checkpoints, LogReader log) {
        this.record = record;
        this.checkpoints = checkpoints;
        this.log = log;
    }

    /**
     * Compares the record with the checkpoints and the log. A copy without one gets its first, unless the checkpoints
     * say that it had one.
     *
     * @throws MillraceException {@code log_mismatch} if the checkpoints themselves do not fit the log
     */
    HistoryVerdict check() {
        CheckedRecord before = checked.get();
        HistoryVerdict verdict = judge(before);
        // The checkpoints are read first, and may have been changed or put back before the record was read.
        if (verdict != HistoryVerdict.SOUND) {
            verdict = judge(before);
        }
        if (verdict != HistoryVerdict.SOUND) {
            checked.set(null);
        }
        return verdict;
    }

    /** Returns whether the copy has only gone forward since it was last checked, asking nothing but the copy itself. */
    boolean hasOnlyAdvanced() {
        CheckedRecord last = checked.get();
        Progress vouched = checkpoints.cached();
        return last != null
                && last.rewinds == log.rewinds()
                && record.history()
                        .map(StoredHistory::of)
                        .filter(now -> now.holdsAllOf(vouched) && now.writes >= last.stored.writes)
                        .isPresent();
    }

    /** Returns whether the copy, as it is now, holds all that some checkpoints vouch for. */
    public boolean holdsAllOf(Progress vouched) {
        return record.history()
                .map(StoredHistory::of)
                .filter(now -> now.holdsAllOf(vouched))
                .isPresent();
    }

    /** Returns how far some partitions hold everything, which may be one batch beyond their checkpoints. */
    public Position reached(PartitionSet partitions) {
        return reached(partitions, checked.get());
    }

    private Position reached(PartitionSet partitions, @Nullable CheckedRecord at) {
        Complete last = complete;
        Position saved = checkpoints.cached().lowest(partitions).position();
        return last != null
                        && at != null
                        && at.tag.equals(last.tag)
                        && at.rewinds == log.rewinds()
                        && partitions.minus(last.partitions).isEmpty()
                ? saved.max(last.position)
                : saved;
    }

    /** Begins work that relies on some partitions holding all up to a position. */
    public Visit visit(PartitionSet partitions, Position from) {
        return new Visit(partitions, from);
    }

    private HistoryVerdict judge(@Nullable CheckedRecord before) {
        Progress progress = checkpoints.readChecked();
        long rewinds = log.rewinds();
        HistoryRecord.Seen seen = record.history().orElse(null);
        if (seen == null) {
            if (progress.writes() > 0) {
                return HistoryVerdict.OLDER;
            }

            record.writeHistory(
                    null, Json.of(StoredHistory.of(checkpoints.nameCopy().copy(), progress.highest(), 1)));
            return judge(before);
        }
        StoredHistory stored = StoredHistory.of(seen);
        if (!stored.holdsAllOf(progress)) {
            return HistoryVerdict.OLDER;
        }
        if (!stored.mayReflect().isIn(log)) {
            return HistoryVerdict.AHEAD;
        }
        if (progress.writes() == 0) {
            checkpoints.raise(PartitionSet.NONE, Position.START, Checkpoint.START, stored.writes);
        }
        checked.compareAndSet(before, new CheckedRecord(seen.tag(), stored, rewinds));
        return HistoryVerdict.SOUND;
    }

    /**
     * One batch's use of the copy. Once a method has said that the copy is no longer what the batch began on, the batch
     * must be thrown away; the next {@link #check} then tells whether the copy is still of use. For one thread.
     */
    public final class Visit {
        private final PartitionSet partitions;
        private final Position from;
        private long writes;
        private String writtenTag = "";

        private Visit(PartitionSet partitions, Position from) {
            this.partitions = partitions;
            this.from = from;
        }

        /** Returns the count to save with the checkpoint: that of this visit's last write, or 0. */
        public long writes() {
            return writes;
        }

        /** Confirms what has just been read from the copy, and returns the newest event that it may reflect. */
        public Optional<Checkpoint> confirm() {
            CheckedRecord last = checked.get();
            boolean isUnchanged = last != null
                    && record.history()
                            .filter(seen -> seen.tag().equals(last.tag))
                            .isPresent();
            return usable(isUnchanged ? last : reread()).map(now -> now.stored.mayReflect());
        }

        /** Returns whether the log still has an event, and has not been put back since the record was checked. */
        public boolean stillFits(Checkpoint newest) {
            return log.has(newest.position()) && usable(checked.get()).isPresent();
        }

        /** Counts a write, of documents that reflect no event after this one. Call it before them, and again after. */
        public boolean note(Checkpoint newest) {
            return note(newest, record::writeHistory);
        }

        /** As {@link #note(Checkpoint)} after a batch's last documents, which this member may rely on from then on. */
        public boolean noteComplete(Checkpoint newest, Position end) {
            boolean isNoted = note(newest);
            if (isNoted) {
                complete = new Complete(writtenTag, partitions, end);
            }
            return isNoted;
        }

        /** As {@link #note(Checkpoint)}, with another way to make the first try. */
        public boolean note(Checkpoint newest, RecordWrite first) {
            RecordWrite write = first;
            for (CheckedRecord last = checked.get(); ; last = reread(), write = record::writeHistory) {
                if (last == null || usable(last).isEmpty() || !log.has(newest.position())) {
                    return false;
                }
                StoredHistory next = StoredHistory.of(
                        last.stored.copy, last.stored.mayReflect().max(newest), last.stored.writes + 1);
                Optional<String> tag = write.run(last.tag, Json.of(next));
                if (tag.isPresent()) {
                    checked.set(new CheckedRecord(tag.get(), next, last.rewinds));
                    writes = next.writes;
                    writtenTag = tag.get();
                    return true;
                }
            }
        }

        private Optional<CheckedRecord> usable(@Nullable CheckedRecord last) {
            return Optional.ofNullable(last)
                    .filter(it -> it.rewinds == log.rewinds()
                            && it.stored.writes >= writes
                            && (partitions.isEmpty() || !from.isAfter(reached(partitions, it))));
        }

        /** Takes in what other members have written, at less cost than a whole check. */
        private @Nullable CheckedRecord reread() {
            CheckedRecord last = checked.get();
            Progress progress = checkpoints.read();
            HistoryRecord.Seen seen = record.history().orElse(null);
            if (last == null || seen == null) {
                return null;
            }
            var now = new CheckedRecord(seen.tag(), StoredHistory.of(seen), last.rewinds);
            if (!now.stored.holdsAllOf(progress)
                    || !log.has(now.stored.mayReflect().position())) {
                return null;
            }
            checked.compareAndSet(last, now);
            return now;
        }
    }
}
