package dev.millrace.internal.consumer;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.internal.follower.Checkpoint;
import dev.millrace.internal.follower.Checkpoints;
import dev.millrace.internal.follower.Progress;
import java.util.concurrent.ThreadLocalRandom;

/**
 * One set of a consumer's checkpoints and holds. Checkpoints only rise, so a reset or a change of filter begins a new
 * run, and what a slow member still writes to the old one is never read.
 *
 * @param id a number that rises, and a random part that tells apart two runs that were prepared at once
 */
record Run(String id, Checkpoints checkpoints, Holds holds) {
    /** The id of the run that format 1 stored. */
    static final String FORMAT_1 = "";

    static String idAfter(String id) {
        return (numberOf(id) + 1) + "-"
                + Integer.toHexString(ThreadLocalRandom.current().nextInt());
    }

    static int numberOf(String id) {
        return id.equals(FORMAT_1) ? 0 : Integer.parseInt(id.substring(0, id.indexOf('-')));
    }

    /** Gives a new run its checkpoints. */
    void beginAt(Progress start) {
        Checkpoint lowest = start.lowest(PartitionSet.ALL);
        checkpoints.beginAt(lowest);
        checkpoints.read();
        start.spans().forEach(span -> checkpoints.raise(span.partitions(), lowest.position(), span.checkpoint(), 0));
    }
}
