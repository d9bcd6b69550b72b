package dev.millrace.internal.follower;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.log.Position;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How far a follower's work is safely done in each partition.
 *
 * @param log the id of the log that was followed
 * @param spans the partitions that have a checkpoint, grouped by it
 * @param copy the random id of the table or index that the work went into; empty until that has one
 * @param writes how many writes that copy's history had counted when the checkpoints were saved
 * @param counts for a table, its census under each schema that is in use, by {@link Counts#nameOf}
 */
public record Progress(String log, List<Span> spans, String copy, long writes, Map<String, Counts> counts) {
    /** Makes progress that says nothing of a copy. */
    public Progress(String log, List<Span> spans) {
        this(log, spans, "", 0, Map.of());
    }

    /** Partitions that share a checkpoint. */
    public record Span(PartitionSet partitions, Checkpoint checkpoint) {}

    /** Returns the partitions that have a checkpoint. */
    public PartitionSet begun() {
        return spans.stream().map(Span::partitions).reduce(PartitionSet.NONE, PartitionSet::plus);
    }

    /** Returns how far one partition is done. */
    public Position of(int partition) {
        for (Span span : spans) {
            if (span.partitions.contains(partition)) {
                return span.checkpoint.position();
            }
        }
        return Position.START;
    }

    /** Returns how far all of some partitions are done. */
    public Checkpoint lowest(PartitionSet partitions) {
        Checkpoint lowest = null;
        PartitionSet left = partitions;
        for (Span span : spans) {
            PartitionSet rest = left.minus(span.partitions);
            if (!rest.equals(left) && (lowest == null || lowest.position().isAfter(span.checkpoint.position()))) {
                lowest = span.checkpoint;
            }
            left = rest;
        }
        return lowest == null || !left.isEmpty() ? Checkpoint.START : lowest;
    }

    /** Returns whether all of some partitions are done up to a position. */
    public boolean covers(PartitionSet partitions, Position position) {
        return partitions.isEmpty() || !position.isAfter(lowest(partitions).position());
    }

    /** Returns how far the partition is done that has got furthest. */
    public Checkpoint highest() {
        return spans.stream().map(Span::checkpoint).reduce(Checkpoint.START, Checkpoint::max);
    }

    /** Returns how far every partition is done, or nothing if one has not begun. */
    public Optional<Position> overall() {
        return begun().equals(PartitionSet.ALL)
                ? Optional.of(lowest(PartitionSet.ALL).position())
                : Optional.empty();
    }

    /** Moves some partitions to a checkpoint, but none of them back: the caller may have slept while others went on. */
    public Progress raise(PartitionSet partitions, Checkpoint to) {
        PartitionSet advancing = partitions;
        for (Span span : spans) {
            if (!to.position().isAfter(span.checkpoint.position())) {
                advancing = advancing.minus(span.partitions);
            }
        }
        if (advancing.isEmpty()) {
            return this;
        }
        var grouped = new LinkedHashMap<Checkpoint, PartitionSet>();
        for (Span span : spans) {
            grouped.put(span.checkpoint, span.partitions.minus(advancing));
        }
        // Spans are stored by position, and a deleted event's checkpoint may have lost its id.
        Checkpoint target = grouped.keySet().stream()
                .filter(known -> known.position().equals(to.position()))
                .findFirst()
                .orElse(to);
        grouped.merge(target, advancing, PartitionSet::plus);
        return new Progress(
                log,
                grouped.entrySet().stream()
                        .filter(group -> !group.getValue().isEmpty())
                        .map(group -> new Span(group.getValue(), group.getKey()))
                        .toList(),
                copy,
                writes,
                counts);
    }

    public Counts countsOf(String schema) {
        Counts saved = counts.get(schema);
        return saved != null ? saved : Counts.ofEmpty(PartitionSet.ALL.minus(begun()));
    }

    public Progress withCounts(Map<String, Counts> changed) {
        return new Progress(log, spans, copy, writes, changed);
    }

    /** Names the copy, unless it has a name. */
    Progress ofCopy(String id) {
        return copy.isEmpty() ? new Progress(log, spans, id, writes, counts) : this;
    }

    Progress withWrites(long atLeast) {
        return new Progress(log, spans, copy, Math.max(writes, atLeast), counts);
    }
}
