package dev.millrace.internal.consumer;

import dev.millrace.internal.follower.Pace;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A consumer's record in the catalog.
 *
 * @param name as its definition spells it; empty if it has not started since format 1
 * @param run names its checkpoints and holds; see {@link Run}
 * @param filter the one in force, which every member that works on the run has; null if it has not started since format 1
 * @param keyTag the prefix of the tag that it is keyed by; null for the stream
 * @param superseded the ids of the last filters that were in force
 * @param since the log's head when it was created, or last sent back. What retention has deleted up to there is not missed
 */
record ConsumerEntry(
        String name,
        Pace pace,
        String run,
        boolean isDropped,
        @Nullable Filter filter,
        @Nullable String keyTag,
        FilterHistory history,
        List<String> superseded,
        Position since) {
    /** Stands for a record that is not there, as it is for a consumer of format 1 that was never paused. */
    static final ConsumerEntry ABSENT = new ConsumerEntry(
            "", Pace.FREE, Run.FORMAT_1, false, null, null, FilterHistory.NONE, List.of(), Position.START);

    private static final int KEPT_SUPERSEDED = 16;

    /** Returns whether a member with this definition may work on the run. */
    boolean isRunBy(BoundConsumer consumer) {
        return consumer.filter().equals(filter)
                && Objects.equals(keyTag, consumer.definition().keyTag());
    }

    ConsumerEntry withPace(Pace changed) {
        return new ConsumerEntry(name, changed, run, isDropped, filter, keyTag, history, superseded, since);
    }

    ConsumerEntry withRun(String changed) {
        return new ConsumerEntry(name, pace, changed, isDropped, filter, keyTag, history, superseded, since);
    }

    ConsumerEntry withSince(Position head) {
        return new ConsumerEntry(name, pace, run, isDropped, filter, keyTag, history, superseded, head);
    }

    ConsumerEntry withHistory(FilterHistory changed) {
        return new ConsumerEntry(name, pace, run, isDropped, filter, keyTag, changed, superseded, since);
    }

    /** Puts a definition's filter in force. */
    ConsumerEntry runBy(BoundConsumer consumer) {
        List<String> earlier = Stream.concat(Stream.ofNullable(filter).map(ConsumerFormat::idOf), superseded.stream())
                .distinct()
                .limit(KEPT_SUPERSEDED)
                .toList();
        return new ConsumerEntry(
                consumer.name(),
                pace,
                run,
                false,
                consumer.filter(),
                consumer.definition().keyTag(),
                history,
                earlier,
                since);
    }

    /** The record stays, so that no run's number comes back. */
    ConsumerEntry dropped() {
        return new ConsumerEntry(
                name, Pace.FREE, Run.idAfter(run), true, null, null, FilterHistory.NONE, List.of(), Position.START);
    }
}
