package dev.millrace.internal.log.read;

import dev.millrace.internal.concurrent.ReadMemory;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.limit.Limits;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Page;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.spi.log.EventBuffer;
import dev.millrace.spi.log.LogReader;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Cuts pages from a store's reads. It reads one event beyond the page, which is how it knows {@link Page#end}. */
public final class LogPages {
    private static final Version NEWEST = new Version(Long.MAX_VALUE);

    /** What an event takes beyond its payload and metadata. */
    private static final long EVENT_OVERHEAD_BYTES = 384;

    private static final long TAG_OVERHEAD_BYTES = 96;

    private LogPages() {}

    static long footprint(Event event) {
        return EVENT_OVERHEAD_BYTES
                + TAG_OVERHEAD_BYTES * event.tags().size()
                + event.size()
                + event.id().length()
                + event.type().length()
                + event.stream().value().length();
    }

    public static Page<Version> ofStream(LogReader log, StreamId stream, Range<Version> range) {
        boolean isForward = range.direction() == Direction.FORWARD;
        ReadScope scope = ReadScope.current();
        var page = new EventBuffer(range.limit(), Limits.PAGE_BYTES);
        Version from = Objects.requireNonNullElse(range.from(), isForward ? Version.FIRST : NEWEST);
        while (true) {
            List<Event> read = log.readStream(stream, from, range.direction(), page.room() + 1, ReadMemory.BATCH_BYTES);
            if (read.isEmpty()) {
                return new Page<>(page.events(), isForward ? from : null, true);
            }
            for (Event event : read) {
                if (!page.hasRoom()) {
                    return new Page<>(page.events(), event.version(), false);
                }
                scope.memory().add(footprint(event));
                page.add(event);
            }
            Version last = read.get(read.size() - 1).version();
            if (!isForward && last.equals(Version.FIRST)) {
                return new Page<>(page.events(), null, true);
            }
            from = isForward ? last.next() : new Version(last.value() - 1);
        }
    }

    /** Reads the events that pass a filter; without one, all. */
    public static Page<Position> ofLog(LogReader log, @Nullable Predicate<Event> filter, Range<Position> range) {
        boolean isForward = range.direction() == Direction.FORWARD;
        ReadScope scope = ReadScope.current();
        var page = new EventBuffer(range.limit(), Limits.PAGE_BYTES);
        Position from = Objects.requireNonNullElse(range.from(), isForward ? Position.START : Position.END);

        // Filtered reads grow, so that a filter that matches often reads little and one that matches seldom asks
        // seldom.
        for (int scan = range.limit() + 1; ; scan = Math.min(4 * scan, Limits.PAGE_ITEMS)) {
            int wanted = filter == null ? page.room() + 1 : scan;
            List<Event> read = log.read(from, range.direction(), wanted, ReadMemory.BATCH_BYTES);
            if (read.isEmpty()) {
                return new Page<>(page.events(), isForward ? from : null, true);
            }
            for (Event event : read) {
                if (filter == null ? !SystemStreams.has(event.stream()) : filter.test(event)) {
                    if (!page.hasRoom()) {
                        return new Page<>(page.events(), event.position(), false);
                    }
                    scope.memory().add(footprint(event));
                    page.add(event);
                }
            }
            Position last = read.get(read.size() - 1).position();
            from = isForward ? last.next() : before(last);
            if (filter != null) {
                giveWay(scope, read);
            }
        }
    }

    /** Few matches mean a long scan, so other reads go between its batches, and it stops if nobody waits for it. */
    static void giveWay(ReadScope scope, List<Event> read) {
        scope.worked(1 + read.stream().mapToInt(event -> 1 + event.size() / 256).sum());
        scope.withoutPermit(() -> {});
    }

    public static Position before(Position event) {
        return event.minor() > 0
                ? new Position(event.major(), event.minor() - 1)
                : new Position(event.major() - 1, Integer.MAX_VALUE);
    }
}
