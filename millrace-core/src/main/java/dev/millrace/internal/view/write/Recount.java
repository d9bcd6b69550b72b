package dev.millrace.internal.view.write;

import static java.util.Objects.requireNonNull;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.internal.follower.Counts;
import dev.millrace.internal.follower.Progress;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.Census;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.query.Schema;
import dev.millrace.view.Revision;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Adds documents up by partition, under each of some schemas, for the {@link Counts} of their table. For one thread. */
final class Recount {

    private final Map<String, Schema> schemas;
    private final PartitionSet partitions;
    private final Map<String, Map<Integer, Census>> sums = new HashMap<>();

    /** Of the documents that were found in the table. */
    private final Map<Integer, Position> newest = new HashMap<>();

    Recount(Map<String, Schema> schemas, PartitionSet partitions) {
        this.schemas = schemas;
        this.partitions = partitions;
        schemas.keySet().forEach(name -> sums.put(name, new HashMap<>()));
    }

    PartitionSet partitions() {
        return partitions;
    }

    Position newest(int partition) {
        return newest.getOrDefault(partition, Position.START);
    }

    /** Counts a document that a scan has found. */
    void add(Document stored) {
        if (partitions.contains(stored.partition())) {
            noteFound(stored);
            count(stored, UnaryOperator.identity());
        }
    }

    /** Notes a document that a batch has read, or found missing. */
    void noteFound(Document stored) {
        newest.merge(stored.partition(), stored.position(), Position::max);
    }

    /** Counts a document that a batch writes. */
    void noteWritten(Document document) {
        count(document, UnaryOperator.identity());
    }

    /** Counts out a document that a batch replaces. */
    void noteReplaced(Document stored) {
        if (!stored.revision().equals(Revision.NONE)) {
            count(stored, Census.EMPTY::minus);
        }
    }

    /** Returns the counts after a scan that began under some checkpoints. */
    Map<String, Counts> applyTo(Progress now, Progress began) {
        PartitionSet certain = partitions.filter(partition -> isAsOfCheckpoint(partition, now, began));
        var all = new HashMap<>(now.counts());
        sums.forEach((name, sum) -> all.put(
                name,
                now.countsOf(name)
                        .counted(partitions, partition -> sum.getOrDefault(partition, Census.EMPTY), certain)));
        return all;
    }

    /** Returns the counts after a batch that began under some checkpoints, and raises those of now to a position. */
    Map<String, Counts> applyTo(Progress now, Progress began, Position to) {
        PartitionSet advancing = partitions.filter(partition -> to.isAfter(now.of(partition)));
        if (advancing.isEmpty()) {
            return now.counts();
        }
        PartitionSet touched = advancing.filter(newest::containsKey);
        PartitionSet doubted = touched.filter(partition -> !isAsOfCheckpoint(partition, now, began));
        var all = new HashMap<String, Counts>();
        sums.forEach((name, sum) -> all.put(
                name,
                now.countsOf(name).plus(touched, partition -> sum.getOrDefault(partition, Census.EMPTY), doubted)));
        return all;
    }

    /** Returns whether what was found in a partition is just what its checkpoint stands for. */
    private boolean isAsOfCheckpoint(int partition, Progress now, Progress began) {
        return now.copy().equals(began.copy())
                && now.of(partition).equals(began.of(partition))
                && !newest(partition).isAfter(now.of(partition));
    }

    private void count(Document document, UnaryOperator<Census> sign) {
        int partition = document.partition();
        GridEntry entry = GridEntry.of(document);
        sums.forEach((name, sum) ->
                sum.merge(partition, sign.apply(Census.of(entry, requireNonNull(schemas.get(name)))), Census::plus));
    }
}
