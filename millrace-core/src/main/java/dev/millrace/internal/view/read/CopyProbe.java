package dev.millrace.internal.view.read;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.internal.follower.Checkpoints;
import dev.millrace.internal.follower.Progress;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.log.Position;
import dev.millrace.view.After;
import dev.millrace.view.Part;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds out, without a query, how far the copy that answers some reads has got. Equal probes ask about the same copy.
 *
 * @param part {@code SEARCH} for the index, and otherwise the documents
 */
public record CopyProbe(ReadRouter reads, String view, ReaderType<?> type, Part part) {
    /** Returns the generations that a read would try. It calls no store while the view exists. */
    public List<Generation> generations() {
        return type.choose(reads.entry(view));
    }

    /** Waits, and fails, as a read would. Returns the position that was asked for. */
    public Position await(After after) {
        return reads.read(view, type, after, part, (live, entry, asked, askStore) -> {
            if (part == Part.SEARCH) {
                live.checkSearchable();
                if (!live.isIndexCreated(entry)) {
                    return Optional.empty();
                }
            }
            Position needed = live.watch().lower(asked.max(live.generation().floor()));
            Predicate<Progress> suffices = progress -> progress.covers(PartitionSet.ALL, needed);
            Checkpoints checkpoints = checkpointsOf(live);
            return suffices.test(checkpoints.cached()) || (askStore && suffices.test(checkpoints.read()))
                    ? Optional.of(asked)
                    : Optional.empty();
        });
    }

    /** Returns how far the copy is known to have got. */
    public Position reached() {
        return served().map(live ->
                        checkpointsOf(live).cached().lowest(PartitionSet.ALL).position())
                .reduce(Position.START, Position::max);
    }

    /** Returns a position, perhaps an earlier one, after which the view takes no event up to this one. */
    public Position lastChangeUpTo(Position position) {
        return served().map(live -> live.watch().lower(position))
                .reduce(Position::max)
                .orElse(position);
    }

    public String whyBehind() {
        return reads.describeLag(reads.entry(view), part, "did not keep up with the log");
    }

    private Stream<LiveGeneration> served() {
        ViewEntry entry = reads.entry(view);
        return type.choose(entry).stream().map(generation -> reads.serving(entry, generation));
    }

    private Checkpoints checkpointsOf(LiveGeneration live) {
        return part == Part.SEARCH
                ? live.storage().indexCheckpoints()
                : live.storage().documents().checkpoints();
    }
}
