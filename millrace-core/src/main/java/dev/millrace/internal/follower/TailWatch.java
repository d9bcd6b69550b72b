package dev.millrace.internal.follower;

import static java.util.Objects.requireNonNull;

import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import java.util.Collection;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link LogTail} has seen of one filter: the stretches of the log in which it takes no event. A follower skips them
 * without reading them, and need not save its checkpoint for them, since readers do not wait for them either. It is safe for
 * any number of threads.
 */
public final class TailWatch {

    private final LogTail tail;
    private final Filter filter;
    private final Runnable onMatch;

    // Guarded by the tail.
    /** From the last event that matched, or the place where the watch began, to the tail's end. */
    private @Nullable Quiet present;

    /** The oldest stretch before that which the follower has yet to pass. */
    private @Nullable Quiet earlier;

    /** The filter takes no event in (from, to]. */
    private record Quiet(Position from, Checkpoint to) {

        boolean spans(Position position) {
            return !from.isAfter(position) && to.position().isAfter(position);
        }
    }

    TailWatch(LogTail tail, Filter filter, Runnable onMatch) {
        this.tail = tail;
        this.filter = filter;
        this.onMatch = onMatch;
    }

    /** Returns a position, perhaps an earlier one, at which a copy holds just what it holds at this one. */
    public Position lower(Position position) {
        Quiet quiet = present();
        return quiet == null || position.isAfter(quiet.to.position()) ? position : position.min(quiet.from);
    }

    /** Returns a position, perhaps a later one, at which a copy holds just what it holds at this one. */
    public Position raise(Position position) {
        Quiet quiet = present();
        return quiet != null && quiet.spans(position) ? quiet.to.position() : position;
    }

    /** Returns whether no event after a position matches, as far as the tail has read. The listener hears of the next. */
    boolean isQuietAfter(Position position) {
        Quiet quiet = present();
        return quiet != null && !quiet.from.isAfter(position);
    }

    /** Returns the last place before the next event that may match. For the one follower that uses this watch. */
    Checkpoint skip(Checkpoint place) {
        synchronized (tail) {
            if (earlier != null && !earlier.to.position().isAfter(place.position())) {
                earlier = null;
            }
            return Stream.of(earlier, present)
                    .filter(quiet -> quiet != null && tail.isCurrent() && quiet.spans(place.position()))
                    .map(Quiet::to)
                    .findFirst()
                    .orElse(place);
        }
    }

    void beginAt(Checkpoint place) {
        present = new Quiet(place.position(), place);
        earlier = null;
    }

    /** Takes in the next events of the log, and returns whether one matches. */
    boolean see(Collection<Event> events) {
        Quiet before = requireNonNull(present);
        Event match = null;
        Event last = null;
        for (Event event : events) {
            last = event;
            match = filter.matches(event) ? event : match;
        }
        if (last != null) {
            present = new Quiet(match == null ? before.from : match.position(), Checkpoint.of(last));
        }
        if (match != null && earlier == null) {
            earlier = before;
        }
        return match != null;
    }

    void tell() {
        onMatch.run();
    }

    private @Nullable Quiet present() {
        synchronized (tail) {
            return tail.isCurrent() ? present : null;
        }
    }
}
