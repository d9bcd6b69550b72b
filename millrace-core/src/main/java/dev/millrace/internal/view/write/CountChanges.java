package dev.millrace.internal.view.write;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.internal.follower.Counts;
import dev.millrace.internal.follower.Progress;
import dev.millrace.log.Position;
import dev.millrace.spi.query.Schema;
import dev.millrace.view.Revision;
import java.util.Map;

/** What one batch changes in the {@link Counts} of its table. For one thread. */
final class CountChanges {
    private final PartitionSet partitions;
    private final CensusSums sums;

    CountChanges(Map<String, Schema> schemas, PartitionSet partitions, Progress began) {
        this.partitions = partitions;
        this.sums = new CensusSums(schemas, began);
    }

    /** Notes a document that the batch has read, or found missing. */
    void noteFound(Document stored) {
        sums.noteFound(stored);
    }

    void noteWritten(Document document) {
        sums.add(document);
    }

    void noteReplaced(Document stored) {
        if (!stored.revision().equals(Revision.NONE)) {
            sums.subtract(stored);
        }
    }

    /** Returns the counts once the batch has raised the checkpoints of now to a position. */
    Map<String, Counts> applyTo(Progress now, Position to) {
        PartitionSet advancing = partitions.filter(partition -> to.isAfter(now.of(partition)));
        if (advancing.isEmpty()) {
            return now.counts();
        }
        PartitionSet touched = advancing.filter(sums::hasFoundIn);
        PartitionSet doubted = touched.filter(partition -> !sums.isAsOfCheckpoint(partition, now));
        return sums.combineWith(
                now, (saved, change) -> saved.plus(touched, change).doubting(doubted));
    }
}
