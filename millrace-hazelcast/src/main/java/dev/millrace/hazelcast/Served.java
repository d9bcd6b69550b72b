package dev.millrace.hazelcast;

import dev.millrace.cluster.PartitionSet;
import java.util.List;

/** An answer that holds for some of the partitions asked for: those that the member held, undisturbed, throughout. */
record Served<R>(PartitionSet partitions, List<R> answers) {
    static <R> Served<R> nothing() {
        return new Served<>(PartitionSet.NONE, List.of());
    }
}
