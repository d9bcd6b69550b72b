package dev.millrace.hazelcast.storage;

import dev.millrace.cluster.PartitionSet;
import java.util.List;

/** An answer for those of the requested partitions that the member owned, with no migration, throughout the read. */
public record PartialAnswer<R>(PartitionSet partitions, List<R> answers) {
    public static <R> PartialAnswer<R> nothing() {
        return new PartialAnswer<>(PartitionSet.NONE, List.of());
    }
}
