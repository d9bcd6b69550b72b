package dev.millrace.internal.view.read;

import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.task.DeepStack;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.log.Version;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.log.LogReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/** Finds the events that made a document. */
public final class DocumentHistory {
    private static final int READ_EVENTS = 1_024;

    private DocumentHistory() {}

    /** Returns the newest {@code count} events of an entry, newest first, or fewer if they would overfill a page. */
    public static List<Event> of(LogReader log, Projection projection, GridEntry entry, int count) {
        return DeepStack.call("history", () -> find(log, projection, entry, count));
    }

    private static List<Event> find(LogReader log, Projection projection, GridEntry entry, int count) {
        Predicate<Event> isOurs = event -> projection.keysOf(event).contains(entry.key());
        // Most views are keyed by stream, which the revision confirms when the stream alone accounts for all of it.
        List<Event> read = log.readStream(
                projection.streamOf(entry.key()).orElseThrow(),
                new Version(Long.MAX_VALUE),
                Direction.BACKWARD,
                Limits.PAGE_ITEMS,
                Limits.PAGE_BYTES);
        List<Event> inStream = read.stream()
                .filter(isOurs.and(event -> !event.position().isAfter(entry.position())))
                .toList();
        if (inStream.size() == entry.revision().value()) {
            return inStream.subList(0, count);
        }
        if (projection.isKeyedByStream()) {
            return inStream.size() >= count
                    ? inStream.subList(0, count)
                    : newest(new KeyEvents(log, projection, entry.key(), entry.position()), isOurs, count);
        }
        return projection.tagsOf(entry.key()).isEmpty()
                ? scan(log, isOurs, entry, count)
                : newest(new KeyEvents(log, projection, entry.key(), entry.position()), isOurs, count);
    }

    /** The index of tags is read only forward, so the older events are dropped on the way. */
    private static List<Event> newest(KeyEvents candidates, Predicate<Event> isOurs, int count) {
        Deque<Event> found = new ArrayDeque<>();
        long bytes = 0;
        while (candidates.hasMore()) {
            for (Event event : candidates.next().stream().filter(isOurs).toList()) {
                found.addFirst(event);
                bytes += event.size();
                while (found.size() > count || bytes > Limits.PAGE_BYTES) {
                    bytes -= found.removeLast().size();
                }
            }
        }
        return List.copyOf(found);
    }

    private static List<Event> scan(LogReader log, Predicate<Event> isOurs, GridEntry entry, int count) {
        List<Event> found = new ArrayList<>();
        long bytes = 0;
        Position last = entry.position().next();
        for (boolean moved = true; moved; ) {
            moved = false;
            ReadScope.current().check();
            for (Event event : log.read(last, Direction.BACKWARD, READ_EVENTS, Limits.APPEND_BYTES)) {
                if (last.isAfter(event.position())) {
                    last = event.position();
                    moved = true;
                    if (isOurs.test(event)) {
                        found.add(event);
                        bytes += event.size();
                    }
                }
                if (found.size() == count || bytes >= Limits.PAGE_BYTES) {
                    return found;
                }
            }
        }
        return found;
    }
}
