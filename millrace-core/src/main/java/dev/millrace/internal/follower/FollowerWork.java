package dev.millrace.internal.follower;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import java.util.List;
import java.util.function.Supplier;

/** What a {@link Follower} does with the log. It is called by one thread at a time, and must bear being repeated. */
public interface FollowerWork {
    /** Returns which events matter, and so count against a throttle. */
    Filter filter();

    /**
     * Finds out where to go on in some partitions, or does one bounded step of preparing them.
     *
     * @param allowance how many documents a throttled preparation may take now; 0 while paused
     */
    ResumePoint resume(PartitionSet owned, int allowance);

    /** Returns the position that the work must not pass just now. */
    default Position ceiling(PartitionSet owned) {
        return Position.END;
    }

    /** Returns the position up to which the work sees erased events as blank. It sees those of later requests as they were written. */
    default Position horizon() {
        return Position.END;
    }

    /** Returns false if retention has deleted events after a position that the work needs. It is then resumed, and must deal with that. */
    boolean canGoOnAfter(Position position);

    /** Runs all of a batch, from its first read of the log to its commit. Work that shares a store may first wait for a turn. */
    default <T> T inTurn(Supplier<T> batch) {
        return batch.get();
    }

    /** Begins a batch with the event after a position. */
    WorkBatch begin(PartitionSet owned, Position from);

    /** Where the follower goes on in some partitions. */
    sealed interface ResumePoint {
        /** All is done up to here, and the log is followed from there. Between batches, preparation may go on. */
        record Ready(Position position, boolean isPreparing) implements ResumePoint {
            public Ready(Position position) {
                this(position, false);
            }
        }

        /** A step of preparation took so many throttled documents, and there may be more to do. */
        record Preparing(int documents) implements ResumePoint {}

        /** Nothing can be done until something else has moved. */
        record Waiting() implements ResumePoint {}
    }

    /** A run of the log, which is taken in pieces and ends with one checkpoint. */
    interface WorkBatch {
        /** Takes in the next events of the log, matching or not, and returns how many of them; at least one. */
        int take(List<Event> events);

        /** Returns how many documents it would write if it ended now. */
        default int documents() {
            return 0;
        }

        /** Returns whether the batch must end before it takes more. */
        default boolean isFull() {
            return false;
        }

        /**
         * Finishes the run up to an event and saves its checkpoint.
         *
         * @return false if the work must be resumed, as when the partitions were not where the batch began
         */
        boolean commit(Checkpoint to);
    }
}
