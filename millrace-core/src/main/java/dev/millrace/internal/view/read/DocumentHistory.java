package dev.millrace.internal.view.read;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.json.Cursors;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.task.DeepStack;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.internal.view.fold.TableFold;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.view.History;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the events that went to a key, newest first.
 *
 * @param entry the key's document, whose later events are left out
 */
public record DocumentHistory(TableFold table, int generation, GridEntry entry) {
    private static final int READ_EVENTS = 1_024;

    /**
     * Where a page begins.
     *
     * @param before its events lie before this
     * @param version and, in the key's stream, at or before this
     * @param left how many of the document's revisions no page has accounted for
     */
    private record Place(int generation, Position before, Version version, long left) {
        Place {
            requireNonNull(before);
            requireNonNull(version);
        }
    }

    /** Returns the newest events, or fewer if they would overfill a page. */
    public List<Event> newest(int limit) {
        return DeepStack.call("history", () -> find(start(), limit));
    }

    public History page(@Nullable String cursor, int limit) {
        Place from = cursor == null ? start() : Cursors.read(cursor, Place.class);
        Generation.checkCursor(from.generation, generation);
        List<Event> events = DeepStack.call("history", () -> find(from, limit));
        if (events.isEmpty()) {
            return new History(List.of(), null);
        }
        Event oldest = events.get(events.size() - 1);
        var next = new Place(generation, oldest.position(), oldest.version(), from.left - events.size());
        boolean hasOlder = !DeepStack.call("history", () -> find(next, 1)).isEmpty();
        return new History(
                EventEffects.of(table, entry.key(), events, hasOlder), hasOlder ? Cursors.write(next) : null);
    }

    private Place start() {
        return new Place(
                generation,
                entry.position().next(),
                new Version(Long.MAX_VALUE),
                entry.revision().value());
    }

    private List<Event> find(Place from, int limit) {
        Projection projection = table.projection();
        Predicate<Event> isWanted = event -> from.before.isAfter(event.position())
                && projection.keysOf(event).contains(entry.key());
        var page = new Newest((int) Math.max(0, Math.min(limit, from.left)));
        if (page.isFull()) {
            return List.of();
        }
        Optional<StreamId> stream = projection.streamOf(entry.key());
        if (projection.isKeyedByStream()) {
            stream.ifPresent(id -> walkStream(id, from.version, isWanted, page));
            return page.events;
        }
        // A key is often its stream's id all the same, which the revision confirms when the stream alone accounts for
        // all of it.
        List<Event> inStream = stream.stream()
                .flatMap(
                        id -> table
                                .log()
                                .readStream(id, from.version, Direction.BACKWARD, Limits.PAGE_ITEMS, Limits.PAGE_BYTES)
                                .stream())
                .filter(isWanted)
                .toList();
        if (inStream.size() == from.left) {
            inStream.forEach(page::offer);
        } else if (projection.tagsOf(entry.key()).isEmpty()) {
            walkLog(from.before, isWanted, page);
        } else {
            lastTagged(from.before, isWanted, page.count).forEach(page::offer);
        }
        return page.events;
    }

    private void walkStream(StreamId stream, Version from, Predicate<Event> isWanted, Newest page) {
        for (long next = from.value(); next >= 0 && !page.isFull(); ) {
            ReadScope.current().check();
            List<Event> events = table.log()
                    .readStream(stream, new Version(next), Direction.BACKWARD, READ_EVENTS, Limits.APPEND_BYTES);
            events.stream().filter(isWanted).forEach(page::offer);
            next = events.isEmpty()
                    ? -1
                    : events.get(events.size() - 1).version().value() - 1;
        }
    }

    private void walkLog(Position before, Predicate<Event> isWanted, Newest page) {
        Position last = before;
        for (boolean moved = true; moved && !page.isFull(); ) {
            moved = false;
            ReadScope.current().check();
            for (Event event : table.log().read(last, Direction.BACKWARD, READ_EVENTS, Limits.APPEND_BYTES)) {
                if (last.isAfter(event.position()) && !page.isFull()) {
                    last = event.position();
                    moved = true;
                    if (isWanted.test(event)) {
                        page.offer(event);
                    }
                }
            }
        }
    }

    /** The index of tags is read only forward, so the older events are dropped on the way. */
    private Deque<Event> lastTagged(Position before, Predicate<Event> isWanted, int count) {
        var candidates = new KeyEvents(table.log(), table.projection(), entry.key(), before.min(entry.position()));
        Deque<Event> found = new ArrayDeque<>();
        long bytes = 0;
        while (candidates.hasMore()) {
            for (Event event : candidates.next().stream().filter(isWanted).toList()) {
                found.addFirst(event);
                bytes += event.size();
                while (found.size() > count || bytes > Limits.PAGE_BYTES) {
                    bytes -= found.removeLast().size();
                }
            }
        }
        return found;
    }

    /** Takes events until it has enough, or a page's worth of bytes. */
    private static final class Newest {
        final List<Event> events = new ArrayList<>();
        final int count;
        private long bytes;

        Newest(int count) {
            this.count = count;
        }

        boolean isFull() {
            return events.size() == count || bytes >= Limits.PAGE_BYTES;
        }

        void offer(Event event) {
            if (!isFull()) {
                events.add(event);
                bytes += event.size();
            }
        }
    }
}
