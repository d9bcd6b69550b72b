package dev.millrace.internal.consumer;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.DocumentTable;
import dev.millrace.internal.follower.Checkpoint;
import dev.millrace.internal.follower.Checkpoints;
import dev.millrace.internal.follower.FollowerWork;
import dev.millrace.internal.follower.Progress;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.spi.log.LogReader;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Hands the log's events to a consumer, skipping the streams that are held back. */
record ConsumerWork(HandlerInvoker delivery, DocumentTable holds, Checkpoints checkpoints, LogReader log)
        implements FollowerWork {
    @Override
    public Filter filter() {
        return delivery.filter();
    }

    @Override
    public ResumePoint resume(PartitionSet owned, int allowance) {
        return new ResumePoint.Ready(checkpoints.readChecked().lowest(owned).position());
    }

    @Override
    public WorkBatch begin(PartitionSet owned, Position from) {
        Progress done = checkpoints.cached();
        return new WorkBatch() {
            @Override
            public int take(List<Event> events) {
                return deliver(events, event -> {
                    int partition = Partitions.of(event.stream().value());
                    return owned.contains(partition)
                            && event.position().isAfter(done.of(partition))
                            && filter().matches(event);
                });
            }

            @Override
            public boolean commit(Checkpoint to) {
                return checkpoints.raise(owned, from, to, 0);
            }
        };
    }

    private int deliver(List<Event> events, Predicate<Event> isDue) {
        Map<StreamId, StreamHold> held = holdsOf(events.stream().filter(isDue));
        Map<StreamId, StreamHold> changed = new HashMap<>();
        Instant began = delivery.now();
        int taken = 0;
        do {
            Event event = events.get(taken++);
            if (isDue.test(event)) {
                StreamHold hold = changed.getOrDefault(event.stream(), held.get(event.stream()));
                Optional<StreamHold> after = hold == null
                        ? delivery.deliver(event).map(cause -> StreamHold.at(event, cause, delivery.now()))
                        : Optional.of(hold.skipping(event));
                after.ifPresent(waiting -> changed.put(event.stream(), waiting));
            }
        } while (taken < events.size() && !delivery.isTurnOver(began));
        // After a failover, a hold on a lost event would skip the new events that take its stream's versions.
        if (!changed.isEmpty() && Checkpoint.of(events.get(taken - 1)).isIn(log)) {
            holds.put(changed.values().stream().map(StreamHold::toDocument).toList());
        }
        return taken;
    }

    private Map<StreamId, StreamHold> holdsOf(Stream<Event> events) {
        Set<String> streams = events.map(event -> event.stream().value()).collect(Collectors.toSet());
        Map<StreamId, StreamHold> held = new HashMap<>();
        if (!streams.isEmpty()) {
            holds.get(streams, document -> held.put(new StreamId(document.key()), StreamHold.of(document)));
        }
        return held;
    }
}
