package dev.millrace.internal.view.storage;

import dev.millrace.cluster.Partitions;
import dev.millrace.internal.follower.Progress;
import dev.millrace.log.Position;
import java.util.Optional;

/**
 * How far a copy has got.
 *
 * @param filledPartitions how many partitions have been loaded or filled
 * @param reached the position up to which all partitions are done; empty until all are filled
 */
public record CopyProgress(int filledPartitions, Optional<Position> reached) {
    public static CopyProgress of(Progress checkpoints) {
        return new CopyProgress(checkpoints.begun().size(), checkpoints.overall());
    }

    public double filledShare() {
        return (double) filledPartitions / Partitions.COUNT;
    }
}
