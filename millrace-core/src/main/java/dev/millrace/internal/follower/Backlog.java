package dev.millrace.internal.follower;

import dev.millrace.internal.limit.Limits;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogReader;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;

/**
 * What a follower has yet to read.
 *
 * @param age how long ago the first of those events was recorded
 */
public record Backlog(long events, Duration age) {
    public static final Backlog NONE = new Backlog(0, Duration.ZERO);

    /** Counts from the first event that a filter takes. Those before it need no work, though the checkpoint may not say so yet. */
    public static Backlog after(Position saved, TailWatch watch, LogReader log, InstantSource clock) {
        Position position = watch.raise(saved);
        List<Event> next = log.read(position.next(), Direction.FORWARD, 1, 1);
        if (!next.isEmpty() && !watch.filter().matches(next.get(0))) {
            next = log.read(position.next(), Direction.FORWARD, Limits.PAGE_ITEMS, Limits.EVENT_BYTES);
        }
        for (Event event : next) {
            if (watch.filter().matches(event)) {
                return from(position, event, log, clock);
            }
            position = event.position();
        }
        List<Event> unseen = next.isEmpty() ? next : log.read(position.next(), Direction.FORWARD, 1, 1);
        return unseen.isEmpty() ? NONE : from(position, unseen.get(0), log, clock);
    }

    private static Backlog from(Position before, Event first, LogReader log, InstantSource clock) {
        Duration age = Duration.between(first.recordedAt(), clock.instant());
        return new Backlog(log.countAfter(before), age.isNegative() ? Duration.ZERO : age);
    }
}
