package dev.millrace.internal.consumer;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.internal.follower.Pace;
import dev.millrace.internal.follower.Progress;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.log.notice.ErasureRequest;
import dev.millrace.internal.task.Task;
import dev.millrace.log.Event;
import dev.millrace.spi.log.LogReader;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tries the held streams of this member's partitions again, each after its own growing pause. */
final class HoldRetries implements Task {
    private static final Logger LOG = LoggerFactory.getLogger(HoldRetries.class);
    private static final Duration WHILE_HELD = Duration.ofMillis(250);
    private static final Duration OTHERWISE = Duration.ofSeconds(1);
    private static final int PAGE_ITEMS = 256;

    private final HandlerInvoker invoker;
    private final BoundConsumer consumer;
    private final Run run;
    private final LogReader log;
    private final Supplier<PartitionSet> ownership;
    private final Supplier<Pace> paces;
    private Instant due = Instant.MIN;
    private @Nullable String afterKey;

    HoldRetries(
            HandlerInvoker invoker, Run run, LogReader log, Supplier<PartitionSet> ownership, Supplier<Pace> paces) {
        this.invoker = invoker;
        this.consumer = invoker.consumer();
        this.run = run;
        this.log = log;
        this.ownership = ownership;
        this.paces = paces;
    }

    @Override
    public Duration step() {
        Instant began = invoker.now();
        if (began.isBefore(due) && !began.plus(OTHERWISE).isBefore(due)) {
            return Duration.between(began, due);
        }
        Duration rest = retryPage(began);
        due = invoker.now().plus(rest);
        return rest;
    }

    private Duration retryPage(Instant began) {
        PartitionSet owned = ownership.get();
        List<Hold> page = owned.isEmpty() ? List.of() : run.holds().page(owned, afterKey, PAGE_ITEMS);
        if (page.isEmpty() || paces.get().paused()) {
            Duration rest = afterKey == null ? OTHERWISE : WHILE_HELD;
            afterKey = null;
            return rest;
        }
        Iterator<Hold> untried = page.iterator();
        List<Hold> going = new ArrayList<>();
        do {
            while (untried.hasNext() && going.size() < consumer.definition().threads()) {
                Hold hold = untried.next();
                afterKey = hold.key();
                if (hold.isDue(began) && !invoker.isBusyWith(hold.key())) {
                    going.add(hold);
                }
            }
            going = retry(going, began);
        } while ((untried.hasNext() || !going.isEmpty()) && !invoker.isTurnOver(run, began));
        return Duration.ZERO;
    }

    /** Hands over the first events of some holds, and returns those holds that can go on at once. */
    private List<Hold> retry(List<Hold> holds, Instant began) {
        Map<Hold, List<Event>> read = new LinkedHashMap<>();
        List<Event> taken = new ArrayList<>();
        for (Hold hold : holds) {
            List<Event> events = hold.read(log, PAGE_ITEMS, Limits.EVENT_BYTES / holds.size());
            if (events.isEmpty()) {
                run.holds().update(hold.key(), stored -> stored.map(now -> now.beyond(hold)));
                continue;
            }
            if (ErasureRequest.isRequest(events.get(0))) {
                Progress passed = run.checkpoints().read();
                events = events.stream()
                        .takeWhile(request -> passed.covers(PartitionSet.ALL, request.position()))
                        .toList();
            }
            if (!events.isEmpty()) {
                read.put(hold, events);
                events.stream().filter(event -> isOwed(hold, event)).forEach(taken::add);
            }
        }
        Turn.Result result = invoker.deliver(run, taken, began);
        List<Hold> going = new ArrayList<>();
        read.forEach((hold, events) -> save(hold, events, result)
                .filter(after -> after.attempts() == 0 && !invoker.isBusyWith(after.key()))
                .ifPresent(going::add));
        return going;
    }

    private Optional<Hold> save(Hold hold, List<Event> events, Turn.Result result) {
        Event first = events.get(0);
        if (hold.attempts() > 0 && !first.erased() && !consumer.isOwed(first)) {
            LOG.warn(
                    "Event {} of stream {} was held after a failure, and is skipped now, since the filter of consumer {} no longer takes it",
                    first.version(),
                    first.stream(),
                    consumer.name());
        }
        List<Event> passed = events.stream()
                .takeWhile(event -> !isOwed(hold, event) || result.handled().contains(event.position()))
                .toList();
        Turn.Failure failure = result.failures().get(hold.key());
        return run.holds()
                .update(
                        hold.key(),
                        stored -> stored.map(now -> {
                            Hold after = now;
                            for (Event event : passed) {
                                after = after.after(event);
                            }
                            return failure == null
                                    ? after
                                    : after.failedAt(failure.event(), failure.message(), invoker.now());
                        }));
    }

    private boolean isOwed(Hold hold, Event event) {
        return consumer.isOwed(event) && consumer.keyOf(event).equals(hold.key());
    }
}
