package dev.millrace.internal.consumer;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.document.DocumentTable;
import dev.millrace.failure.Code;
import dev.millrace.internal.follower.Pace;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.task.Task;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.spi.log.LogReader;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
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

    private final HandlerInvoker delivery;
    private final DocumentTable holds;
    private final LogReader log;
    private final Supplier<PartitionSet> ownership;
    private final Supplier<Pace> paces;
    private Instant due = Instant.MIN;
    private @Nullable String afterKey;

    HoldRetries(
            HandlerInvoker delivery,
            DocumentTable holds,
            LogReader log,
            Supplier<PartitionSet> ownership,
            Supplier<Pace> paces) {
        this.delivery = delivery;
        this.holds = holds;
        this.log = log;
        this.ownership = ownership;
        this.paces = paces;
    }

    @Override
    public Duration step() {
        Instant began = delivery.now();
        if (began.isBefore(due) && !began.plus(OTHERWISE).isBefore(due)) {
            return Duration.between(began, due);
        }
        Duration rest = retryPage(began);
        due = delivery.now().plus(rest);
        return rest;
    }

    private Duration retryPage(Instant began) {
        PartitionSet owned = ownership.get();
        List<Document> page = owned.isEmpty() ? List.of() : holds.scan(owned, afterKey, PAGE_ITEMS, Limits.EVENT_BYTES);
        if (page.isEmpty() || paces.get().paused()) {
            Duration rest = afterKey == null ? OTHERWISE : WHILE_HELD;
            afterKey = null;
            return rest;
        }
        for (int i = 0; i < page.size() && (i == 0 || !delivery.isTurnOver(began)); i++) {
            StreamHold hold = StreamHold.of(page.get(i));
            if (hold.isDue(began)) {
                StreamHold after = retry(hold, began);
                holds.replace(hold.stream().value(), hold.revision(), after.caughtUp() ? null : after.toDocument());
            }
            afterKey = page.get(i).key();
        }
        return Duration.ZERO;
    }

    private StreamHold retry(StreamHold held, Instant began) {
        StreamHold hold = held;
        do {
            int wanted = (int) Math.min(PAGE_ITEMS, hold.owed());
            List<Event> events =
                    log.readStream(hold.stream(), hold.from(), Direction.FORWARD, wanted, Limits.EVENT_BYTES);
            if (events.isEmpty()) {
                throw Code.LOG_MISMATCH.failure("the log has lost events of stream " + hold.stream());
            }
            for (Event event : events) {
                if (event.version().equals(held.from())
                        && held.attempts() > 0
                        && !delivery.filter().matches(event)) {
                    LOG.warn(
                            "Event {} of stream {} was held after a failure, and is skipped now, since the consumer's filter no longer takes its type {}",
                            event.version(),
                            event.stream(),
                            event.type());
                }
                Optional<String> failure = delivery.deliver(event);
                if (failure.isPresent()) {
                    return hold.failedAt(event, failure.get(), delivery.now());
                }
                hold = hold.handled(event);
                if (delivery.isTurnOver(began)) {
                    return hold;
                }
            }
        } while (!hold.caughtUp());
        return hold;
    }
}
