package dev.millrace.internal.consumer;

import static java.util.Objects.requireNonNull;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.follower.Checkpoint;
import dev.millrace.internal.follower.Checkpoints;
import dev.millrace.internal.follower.Progress;
import dev.millrace.internal.limit.Limits;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts a definition's filter in force, once it is settled what becomes of the events that earlier filters left out. */
record FilterChange(BoundConsumer consumer, ConsumerStorage storage) {
    private static final Logger LOG = LoggerFactory.getLogger(FilterChange.class);

    /** Stores a consumer that is new. Like the other changes, it returns nothing if another process came first. */
    Optional<ConsumerEntry> create(ConsumerEntry seen, Checkpoint first) {
        Progress start = new Progress(storage.log().id(), List.of()).raise(PartitionSet.ALL, first);
        Position head = storage.log().head();
        return storage.beginRun(
                seen,
                start,
                partition -> false,
                entry -> entry.runBy(consumer)
                        .withSince(head)
                        .withHistory(FilterHistory.NONE.continuing(first.position(), consumer.filter())));
    }

    /** Takes over a consumer of format 1, which did not store its filter. */
    Optional<ConsumerEntry> adopt(ConsumerEntry seen) {
        ConsumerEntry now = storage.record()
                .update(entry -> entry.filter() == null && entry.run().equals(seen.run())
                        ? entry.runBy(consumer)
                                .withHistory(FilterHistory.NONE.continuing(Position.START, consumer.filter()))
                        : entry);
        LOG.warn(
                "Release 0.1.0 did not store the filter of consumer {}, so it is taken to have been the present one."
                        + " If it was narrower, reset the consumer to get the earlier events that it left out",
                consumer.name());
        return Optional.of(now).filter(entry -> entry.isRunBy(consumer));
    }

    /**
     * Replaces another filter. The new run begins at the very checkpoints that were checked, so whatever members with
     * the old filter pass meanwhile is read again.
     *
     * @throws MillraceException {@code definition_conflict} if events were missed, and the definition does not say what to do
     */
    Optional<ConsumerEntry> replace(ConsumerEntry seen) {
        Checkpoints checkpoints = storage.run(seen).checkpoints();
        Progress passed = checkpoints.readChecked();
        Optional<Event> missed = firstMissed(seen.history(), Position.START, passed);
        // That may have taken long. A second look, at what has been passed since, keeps the repeats few.
        Position checked = passed.lowest(PartitionSet.ALL).position();
        Progress latest = checkpoints.readChecked();
        Progress start = missed.or(() -> firstMissed(seen.history(), checked, latest))
                .map(event -> startDespite(event, latest))
                .orElse(latest);
        Position changedAfter = firstAffected(seen, start);
        Position since = start.equals(latest) ? seen.since() : storage.log().head();
        return storage.beginRun(
                seen,
                start,
                partition -> true,
                entry -> entry.runBy(consumer)
                        .withSince(since)
                        .withHistory(seen.history()
                                .upTo(start.highest().position())
                                .continuing(changedAfter, consumer.filter())));
    }

    /** Returns the position after which the new filter decides. It may leave out events that are held, too. */
    private Position firstAffected(ConsumerEntry seen, Progress start) {
        Position lowest = start.lowest(PartitionSet.ALL).position();
        return FilterHistory.covers(consumer.filter(), requireNonNull(seen.filter()))
                ? lowest
                : storage.run(seen).holds().lower(lowest, storage.log());
    }

    private Optional<Event> firstMissed(FilterHistory history, Position after, Progress passed) {
        return history.upTo(passed.highest().position()).stretches().stream()
                .filter(stretch -> !stretch.settles(consumer.filter()))
                .flatMap(stretch -> MatchingEvents.in(
                        storage.log(),
                        candidatesIn(stretch),
                        stretch.after().max(after).next(),
                        stretch.through(),
                        Limits.PAGE_ITEMS)
                        .filter(event -> !event.erased()
                                && !stretch.settles(event)
                                && consumer.takes().test(event)
                                && !event.position().isAfter(passed.of(Partitions.of(consumer.keyOf(event)))))
                        .findFirst()
                        .stream())
                .min(Comparator.comparing(Event::position));
    }

    /** Leaves out the types that cannot have been missed, so that adding a type reads only that type's events. */
    private Filter candidatesIn(FilterHistory.Stretch stretch) {
        Filter filter = consumer.filter();
        List<String> types = filter.types().stream()
                .filter(type -> !stretch.settles(filter.withTypes(List.of(type))))
                .toList();
        return types.isEmpty() ? filter : filter.withTypes(types);
    }

    private Progress startDespite(Event missed, Progress passed) {
        Checkpoint before = Checkpoint.before(storage.log(), missed);
        String fact = "consumer " + consumer.name() + " has passed events that its filter now takes, from event "
                + missed.version() + " of stream " + missed.stream() + " (" + missed.type() + ") on";
        return switch (consumer.definition().widening()) {
            case REFUSE ->
                throw Code.DEFINITION_CONFLICT.failure(
                        fact + "; give it whenWidened(Widening.REPLAY) to go back for them, or"
                                + " whenWidened(Widening.SKIP) to leave them out, or pause it and reset it to "
                                + before.position());
            case SKIP -> {
                LOG.warn("The {}. It leaves them out; to get them, reset it to {}", fact, before.position());
                yield passed;
            }
            case REPLAY -> {
                LOG.warn("The {}. It goes back to there", fact);
                Progress start = new Progress(passed.log(), List.of());
                for (Progress.Span span : passed.spans()) {
                    start = start.raise(
                            span.partitions(),
                            span.checkpoint().position().isAfter(before.position()) ? before : span.checkpoint());
                }
                yield start;
            }
        };
    }
}
