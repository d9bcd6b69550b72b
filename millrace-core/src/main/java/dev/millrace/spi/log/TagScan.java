package dev.millrace.spi.log;

import static java.util.Objects.requireNonNull;

import dev.millrace.log.Event;
import dev.millrace.log.Matches;
import dev.millrace.log.Position;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs clauses on an index of tags, for a back end that only has ordered keys. A clause with several tags jumps from one's
 * entries to the next's, so it costs what its rarest tag does. Each call does a bounded amount of work.
 */
public final class TagScan {

    private static final int MOST_STEPS = 20_000;
    private static final int MOST_UNTAGGED_EVENTS = 4_096;
    private static final int FIRST_FETCH = 32;
    private static final int LARGEST_FETCH = 2_048;

    /** The log at one moment. A supplier may wait for a read that has been begun. */
    public interface LogState {

        Position head();

        /** Begins to read a tag's entries from a position on, in order. Fewer than the limit means that there are no more. */
        Supplier<List<Posting>> postings(String tag, Position from, int limit);

        Supplier<Boolean> hasEventAt(Position position);

        /** Leaves out those that have been deleted. */
        List<Event> eventsAt(List<Position> positions);

        /** Reads forward, as {@link LogReader#read} does. */
        List<Event> eventsFrom(Position from, int maxEvents);
    }

    private final LogState log;
    private final Position head;
    private final Queue<ClauseCursor> cursors = new PriorityQueue<>(Comparator.comparing(ClauseCursor::position));
    private int steps;

    private TagScan(LogState log, List<Clause> clauses) {
        this.log = log;
        List<ClauseCursor> begun = clauses.stream().map(ClauseCursor::new).toList();
        this.head = log.head();
        begun.stream().filter(ClauseCursor::advance).forEach(cursors::add);
    }

    /** Does what {@link LogReader#find} does. */
    public static Matches find(LogState log, List<Clause> clauses, int maxEvents, int maxBytes) {
        var scan = new TagScan(log, clauses);
        List<Position> found = new ArrayList<>();
        long bytes = 0;
        do {
            Posting next = scan.next();
            if (next == null) {
                return new Matches(log.eventsAt(found), scan.head, true);
            }
            found.add(next.position());
            bytes += next.size();
        } while (found.size() < maxEvents && bytes < maxBytes && scan.steps < MOST_STEPS);
        return new Matches(log.eventsAt(found), found.get(found.size() - 1), false);
    }

    /** Checks {@link Batch#absent}. */
    public static boolean admits(LogState log, List<Clause> absent) {
        if (absent.isEmpty()) {
            return true;
        }
        List<Supplier<Boolean>> known = absent.stream()
                .map(Clause::after)
                .distinct()
                .filter(after -> !after.equals(Position.START))
                .map(log::hasEventAt)
                .toList();
        Map<Boolean, List<Clause>> byIsUntagged = absent.stream()
                .collect(Collectors.partitioningBy(clause -> clause.tags().isEmpty()));
        var scan = new TagScan(log, requireNonNull(byIsUntagged.get(false)));
        return known.stream().allMatch(Supplier::get)
                && scan.next() == null
                && scan.lacksTypes(requireNonNull(byIsUntagged.get(true)));
    }

    /** Returns the next entry that may match, or the one at which the steps ran out; null at the end. */
    private @Nullable Posting next() {
        while (!cursors.isEmpty()) {
            Posting lowest = cursors.element().at();
            boolean isMatch = false;
            while (!cursors.isEmpty() && cursors.element().position().equals(lowest.position())) {
                ClauseCursor cursor = cursors.remove();
                isMatch |= cursor.isMatch();
                steps++;
                if (cursor.advance()) {
                    cursors.add(cursor);
                }
            }
            if (isMatch || steps >= MOST_STEPS) {
                return lowest;
            }
        }
        return null;
    }

    private boolean lacksTypes(List<Clause> untagged) {
        Position passed = untagged.stream().map(Clause::after).reduce(head, Position::min);
        if (passed.equals(head)) {
            return true;
        }
        for (Event event : log.eventsFrom(passed.next(), MOST_UNTAGGED_EVENTS)) {
            if (untagged.stream()
                    .anyMatch(clause -> event.position().isAfter(clause.after())
                            && (clause.types().isEmpty() || clause.types().contains(event.type())))) {
                return false;
            }
            passed = event.position();
        }
        return passed.equals(head);
    }

    /** Stands at an entry below which its clause has no further match. */
    private final class ClauseCursor {

        private final List<TagCursor> tags;
        private final Set<Integer> typeHashes;
        private Position from;
        private @Nullable Posting at;
        private boolean hasAllTags;

        ClauseCursor(Clause clause) {
            from = clause.after().next();
            tags = clause.tags().stream().map(tag -> new TagCursor(tag, from)).toList();
            typeHashes = clause.types().stream().map(String::hashCode).collect(Collectors.toSet());
        }

        Posting at() {
            return requireNonNull(at);
        }

        Position position() {
            return at().position();
        }

        boolean isMatch() {
            return hasAllTags && (typeHashes.isEmpty() || typeHashes.contains(at().typeHash()));
        }

        /** Returns false at the end. */
        boolean advance() {
            at = null;
            hasAllTags = true;
            for (TagCursor tag : tags) {
                Posting next = tag.seek(from);
                if (next == null || next.position().isAfter(head)) {
                    return false;
                }
                hasAllTags &= at == null || next.position().equals(from);
                at = next;
                from = next.position();
            }
            from = hasAllTags ? from.next() : from;
            return true;
        }
    }

    /** Reads one tag's entries, in larger portions while most are used, and in small ones while they are jumped over. */
    private final class TagCursor {

        private final String tag;
        private final Deque<Posting> fetched = new ArrayDeque<>();
        private @Nullable Supplier<List<Posting>> begun;
        private int fetch = FIRST_FETCH;
        private int uses;
        private boolean hasMore = true;

        TagCursor(String tag, Position from) {
            this.tag = tag;
            begun = log.postings(tag, from, fetch);
        }

        /** Returns the first entry at or after a position. */
        @Nullable
        Posting seek(Position from) {
            while (true) {
                while (!fetched.isEmpty() && from.isAfter(fetched.element().position())) {
                    fetched.remove();
                    steps++;
                }
                if (!fetched.isEmpty() || !hasMore) {
                    uses++;
                    return fetched.peek();
                }
                fetch = 4 * uses >= fetch ? Math.min(2 * fetch, LARGEST_FETCH) : FIRST_FETCH;
                uses = 0;
                fetched.addAll((begun == null ? log.postings(tag, from, fetch) : begun).get());
                begun = null;
                hasMore = fetched.size() == fetch;
            }
        }
    }
}
