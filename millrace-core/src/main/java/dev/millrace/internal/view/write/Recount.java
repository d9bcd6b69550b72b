package dev.millrace.internal.view.write;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.internal.follower.Counts;
import dev.millrace.internal.follower.Progress;
import dev.millrace.log.Position;
import dev.millrace.spi.query.Schema;
import java.util.HashMap;
import java.util.Map;

/** Counts some partitions afresh from a scan, for the {@link Counts} of their table. For one thread. */
final class Recount {
    private final PartitionSet partitions;
    private final CensusSums sums;

    Recount(Map<String, Schema> schemas, PartitionSet partitions, Progress began) {
        this.partitions = partitions;
        this.sums = new CensusSums(schemas, began);
    }

    PartitionSet partitions() {
        return partitions;
    }

    Position newest(int partition) {
        return sums.newest(partition);
    }

    void add(Document stored) {
        if (partitions.contains(stored.partition())) {
            sums.noteFound(stored);
            sums.add(stored);
        }
    }

    /** Returns the counts after the scan. */
    Map<String, Counts> applyTo(Progress now) {
        PartitionSet certain = partitions.filter(partition -> sums.isAsOfCheckpoint(partition, now));
        var all = new HashMap<>(now.counts());
        all.putAll(sums.combineWith(now, (saved, found) -> saved.counted(partitions, found, certain)));
        return all;
    }
}
