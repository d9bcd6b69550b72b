package dev.millrace.spi.grid;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.failure.MillraceException;
import dev.millrace.log.Position;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.view.Revision;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Documents spread over the members, with a {@link Mark} beside each partition's entries.
 *
 * <p>A partition's mark and entries move together and are lost together. There are no backups: a partition whose member
 * died, or that was on the joining side of a healed split, has neither mark nor entries and is loaded again. Any member
 * may make any call, and a call may take effect twice. Each answers in bounded time or throws {@code unavailable}.
 */
public interface GridMap {
    /** Returns the marks of those of the partitions that have one. */
    Map<Integer, Mark> marks(PartitionSet partitions);

    /** Applies each change to its partition's mark in one step, and returns the marks that there then are. */
    Map<Integer, Mark> change(Map<Integer, MarkChange> changes);

    default Map<Integer, Mark> change(PartitionSet partitions, IntFunction<MarkChange> change) {
        return change(partitions.stream().boxed().collect(Collectors.toMap(partition -> partition, change::apply)));
    }

    /**
     * Writes each entry if, in that same step, its partition's mark {@linkplain Mark#admits admits} it and it
     * {@linkplain GridEntry#supersedes supersedes} the entry held. Keys are distinct.
     *
     * @param tokens the token that the writer knows of each entry's partition
     * @return the partitions that did not admit some entry
     * @throws MillraceException {@code storage_full} if an entry would take a member past its budget; others may be written
     */
    PartitionSet put(Map<Integer, Long> tokens, List<GridEntry> entries);

    /** Reads a key if, in that same step, its partition's mark {@linkplain Mark#covers covers} the position. */
    Optional<Lookup> get(String key, Position atLeast);

    /**
     * Runs a plan on the members that hold the data, over the entries that are {@linkplain GridEntry#isVisible visible}.
     *
     * @return nothing unless each of the 256 partitions was read exactly once, under a mark that covered the position
     */
    <R> Optional<Answer<R>> run(QueryPlan<R> plan, Position atLeast, Instant now);

    /** Returns the names of the fields whose indexes {@link #run} would use for a filter. */
    List<String> indexesFor(Condition where);

    /** Counts the entries without a scan, or returns nothing unless all partitions are loaded. */
    Optional<Census> census();

    /** Returns a partition's entries, tombstones too. */
    List<GridEntry> entries(int partition);

    /** Returns a partition's entries that are parked or have a value that does not fit its field. */
    List<GridEntry> problems(int partition);

    /**
     * Replaces or removes a key whatever the order of the revisions, if it is still as it was seen.
     *
     * @param seen the revision that the key must hold; null if it must be absent
     * @param replacement null to remove the key outright
     * @return whether the key was as seen
     */
    boolean replace(String key, @Nullable Revision seen, @Nullable GridEntry replacement);

    /** Returns the keys that an index lacks, or holds with another entry than the map's. Writers may go on meanwhile. */
    Set<String> misindexed();

    /** Makes the indexes agree with the entries. */
    void repairIndexes();

    /**
     * Removes entries whose revision lies below their partition's {@linkplain Mark#floor floor}: every such tombstone,
     * and then the lowest revisions until these partitions together hold at most {@code keep} entries.
     */
    void trim(PartitionSet partitions, long keep);

    /** A key's entry, which may be a tombstone, or null if the partition has none. */
    record Lookup(@Nullable GridEntry entry) {}

    /** A plan's result, and how many of the keys that it was read from have a problem. */
    record Answer<R>(R result, long problems) {}
}
