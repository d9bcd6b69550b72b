package dev.millrace.generation;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.follower.Work;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;

/** Keeps the grid of a generation loaded that no member can fold, so that it can be read until its successor is live. */
record LoadWork(GridLoader loader) implements Work {
    @Override
    public Filter filter() {
        return Filter.ALL;
    }

    @Override
    public Standing resume(PartitionSet owned, int allowance) {
        return loader.marksOnceLoaded(owned).isPresent() ? new Standing.Waiting() : new Standing.Preparing(0);
    }

    @Override
    public Batch begin(PartitionSet owned, Position from) {
        throw new IllegalStateException("work that never stands anywhere is given no batch");
    }
}
