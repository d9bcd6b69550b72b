package dev.millrace.internal.follower;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.json.Json;
import dev.millrace.spi.grid.Census;
import dev.millrace.spi.query.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;

/**
 * The census of each partition of a table under one schema, as of that partition's checkpoint. It is saved with the
 * checkpoints, so it is known without the grid and goes back with them.
 *
 * @param known the partitions that have been counted at some time
 * @param exact those whose count is certain. A batch that finds a document ahead of its checkpoint, as after a crash, cannot
 *     tell what that held before, and so leaves an estimate until the partition is counted again
 */
public record Counts(List<Census> partitions, PartitionSet known, PartitionSet exact) {

    /** Returns the counts of a table of which these partitions have taken in no event, and nothing else is known. */
    static Counts ofEmpty(PartitionSet empty) {
        return new Counts(Collections.nCopies(Partitions.COUNT, Census.EMPTY), empty, empty);
    }

    /** Returns the name under which the counts for a schema are saved. */
    public static String nameOf(Schema schema) {
        List<String> fields = schema.fields().stream()
                .map(field -> field.name() + " " + field.type() + " " + field.hasIndex())
                .sorted()
                .toList();
        return UUID.nameUUIDFromBytes(Json.of(fields).bytes()).toString();
    }

    public Census total() {
        return partitions.stream().reduce(Census.EMPTY, Census::plus);
    }

    public boolean isKnown() {
        return known.equals(PartitionSet.ALL);
    }

    /** Adds a batch's changes to some partitions. */
    public Counts plus(PartitionSet changed, IntFunction<Census> change) {
        var sums = new ArrayList<>(partitions);
        changed.forEach(partition -> sums.set(partition, sums.get(partition).plus(change.apply(partition))));
        return new Counts(sums, known, exact);
    }

    /** Takes in what a scan has found in some partitions, of which some are certain. */
    public Counts counted(PartitionSet scanned, IntFunction<Census> census, PartitionSet certain) {
        var found = new ArrayList<>(partitions);
        scanned.minus(exact).forEach(partition -> found.set(partition, census.apply(partition)));
        return new Counts(found, known.plus(scanned), exact.plus(certain));
    }

    /** Gives up the certainty of some partitions, until they are counted again. */
    public Counts doubting(PartitionSet doubted) {
        return new Counts(partitions, known, exact.minus(doubted));
    }
}
