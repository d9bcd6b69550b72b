package dev.millrace.internal.consumer;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.failure.Code;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.follower.Checkpoint;
import dev.millrace.internal.follower.FollowerWork;
import dev.millrace.internal.follower.Progress;
import dev.millrace.internal.log.notice.Floor;
import dev.millrace.internal.log.notice.Floors;
import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Hands the log's events to a consumer, and adds those of the streams that are held back to their holds. */
final class ConsumerWork implements FollowerWork {
    private final HandlerInvoker invoker;
    private final BoundConsumer consumer;
    private final Supplier<Run> runs;
    private final Supplier<Position> since;
    private final RedactedLog log;

    /** The events beyond the place that have been handled or held, as several threads leave them. */
    private final Set<Position> ahead = new HashSet<>();

    private @Nullable Place place;

    private record Place(String run, PartitionSet owned, Position position) {}

    /** Takes in {@code runs} the run to work on, which changes only before a review, and in {@code since} its {@link ConsumerEntry#since}. */
    ConsumerWork(HandlerInvoker invoker, Supplier<Run> runs, Supplier<Position> since, RedactedLog log) {
        this.since = since;
        this.invoker = invoker;
        this.consumer = invoker.consumer();
        this.runs = runs;
        this.log = log;
    }

    @Override
    public Filter filter() {
        return consumer.filter();
    }

    @Override
    public ResumePoint resume(PartitionSet owned, int allowance) {
        Floors floors = log.notices().floors();
        Position from = runs.get().checkpoints().readChecked().lowest(owned).position();
        List<Floor> above = floors.above(from.max(since.get()), filter());
        if (!above.isEmpty()) {
            throw Code.HISTORY_EXPIRED.failure(
                    "retention has deleted events of " + above.get(0).describe() + " that consumer " + consumer.name()
                            + " has not had; to go on with what is left, reset it to " + from);
        }
        return new ResumePoint.Ready(from);
    }

    @Override
    public boolean canGoOnAfter(Position position) {
        return log.notices().floors().above(position.max(since.get()), filter()).isEmpty();
    }

    @Override
    public WorkBatch begin(PartitionSet owned, Position from) {
        Run run = runs.get();
        // Once a stream's earlier event is repeated, its later ones must be too.
        if (place == null
                || !place.run.equals(run.id())
                || !place.owned.equals(owned)
                || place.position.isAfter(from)) {
            ahead.clear();
        }
        Progress done = run.checkpoints().cached();
        return new WorkBatch() {
            @Override
            public int take(List<Event> events) {
                int taken =
                        deliver(run, events, events.stream().filter(this::isDue).toList());
                Position last = events.get(taken - 1).position();
                ahead.removeIf(position -> !position.isAfter(last));
                place = new Place(run.id(), owned, last);
                return taken;
            }

            private boolean isDue(Event event) {
                if (!consumer.isOwed(event) || ahead.contains(event.position())) {
                    return false;
                }
                int partition = Partitions.of(consumer.keyOf(event));
                return owned.contains(partition) && event.position().isAfter(done.of(partition));
            }

            @Override
            public boolean isFull() {
                return invoker.isOutOfThreads();
            }

            @Override
            public boolean commit(Checkpoint to) {
                return run.checkpoints().raise(owned, from, to, 0);
            }
        };
    }

    /** Returns how many of the events, from the first on, are now handled, held, or none of this member's business. */
    private int deliver(Run run, List<Event> events, List<Event> due) {
        Set<String> held = run.holds().among(due.stream().map(consumer::keyOf).collect(Collectors.toSet()));
        // A request to erase is handed over from a hold, once the other members have passed it too.
        held.add(SystemStreams.ERASURES.value());
        Turn.Result result = invoker.deliver(
                run,
                due.stream()
                        .filter(event -> !held.contains(consumer.keyOf(event)))
                        .toList(),
                invoker.now());
        held.addAll(result.blocked());
        held.addAll(result.failures().keySet());

        Position unreached = Position.END;
        Map<String, List<Event>> waiting = new LinkedHashMap<>();
        for (Event event : due) {
            if (result.handled().contains(event.position())) {
                continue;
            }
            String key = consumer.keyOf(event);
            if (!held.contains(key)) {
                unreached = event.position();
                break;
            }
            waiting.computeIfAbsent(key, first -> new ArrayList<>()).add(event);
        }
        result.failures().forEach((key, failure) -> waiting.putIfAbsent(key, List.of(failure.event())));
        // After a failover, a hold on a lost event would skip the new events that take its stream's versions.
        if (!waiting.isEmpty() && Checkpoint.of(events.get(events.size() - 1)).isIn(log)) {
            waiting.forEach((key, own) -> hold(run, key, own, result.failures().get(key)));
        } else if (!waiting.isEmpty()) {
            throw Code.UNAVAILABLE.failure(
                    "the log has lost events that consumer " + consumer.name() + " was handling");
        }
        ahead.addAll(result.handled());
        result.failures().values().forEach(failure -> ahead.add(failure.event().position()));
        Position end = unreached;
        return (int) events.stream()
                .takeWhile(event -> end.isAfter(event.position()))
                .count();
    }

    private void hold(Run run, String key, List<Event> events, Turn.@Nullable Failure failure) {
        Instant now = invoker.now();
        Hold untried = Hold.at(events.get(0), consumer.tagOf(events.get(0)), now);
        Hold fresh = failure == null ? untried : untried.failedAt(failure.event(), failure.message(), now);
        run.holds().update(key, stored -> {
            Hold hold = stored.orElse(fresh);
            for (Event event : events) {
                hold = hold.through(event);
            }
            return Optional.of(hold);
        });
    }
}
