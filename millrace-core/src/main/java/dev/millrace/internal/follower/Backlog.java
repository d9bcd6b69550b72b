package dev.millrace.internal.follower;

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

    public static Backlog after(Position position, LogReader log, InstantSource clock) {
        List<Event> oldest = log.read(position.next(), Direction.FORWARD, 1, 1);
        if (oldest.isEmpty()) {
            return NONE;
        }
        Duration age = Duration.between(oldest.get(0).recordedAt(), clock.instant());
        return new Backlog(log.countAfter(position), age.isNegative() ? Duration.ZERO : age);
    }
}
