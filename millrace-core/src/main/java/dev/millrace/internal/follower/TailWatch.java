package dev.millrace.internal.follower;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.log.notice.ErasureRequest;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link LogTail} has seen of one filter: the stretches of the log in which it takes no event. A follower skips them
 * without reading them, and need not save its checkpoint for them, since readers do not wait for them either. It is safe for
 * any number of threads.
 */
public final class TailWatch {

    private static final int LONG_EVENTS = 100;

    private final LogTail tail;
    private final Filter filter;
    private final Runnable onMatch;

    // Guarded by the tail.
    /** From the last event that matched, or the place where the watch began, to the tail's end. */
    private @Nullable Quiet present;

    /** The oldest stretch before that which the follower has yet to pass. */
    private @Nullable Quiet earlier;

    /** The last stretch before the present one that lasted a while. Whoever asks for the lag may have seen none of it saved. */
    private @Nullable Quiet lastLong;

    private long quietEvents;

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
        synchronized (tail) {
            return endOf(position, lastLong).map(Checkpoint::position).orElse(position);
        }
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
            return endOf(place.position(), earlier).orElse(place);
        }
    }

    public Filter filter() {
        return filter;
    }

    void beginAt(Checkpoint place) {
        present = new Quiet(place.position(), place);
        earlier = null;
        lastLong = null;
        quietEvents = 0;
    }

    /** Takes in the next events of the log, and returns whether one matches. A request to erase concerns every filter. */
    boolean see(Collection<Event> events) {
        Position from = requireNonNull(present).from;
        Event last = null;
        boolean hasMatch = false;
        for (Event event : events) {
            if (filter.matches(event) || ErasureRequest.isRequest(event)) {
                if (quietEvents > 0 && (earlier == null || quietEvents >= LONG_EVENTS)) {
                    var ended = new Quiet(from, last == null ? present.to : Checkpoint.of(last));
                    earlier = earlier == null ? ended : earlier;
                    lastLong = quietEvents >= LONG_EVENTS ? ended : lastLong;
                }
                from = event.position();
                quietEvents = 0;
                hasMatch = true;
            } else {
                quietEvents++;
            }
            last = event;
        }
        if (last != null) {
            present = new Quiet(from, Checkpoint.of(last));
        }
        return hasMatch;
    }

    void tell() {
        onMatch.run();
    }

    /** Returns the end of the stretch that a position lies in, if that is the present one or the one given. */
    private Optional<Checkpoint> endOf(Position position, @Nullable Quiet past) {
        return Stream.of(past, present)
                .filter(quiet -> quiet != null && tail.isCurrent() && quiet.spans(position))
                .map(Quiet::to)
                .findFirst();
    }

    private @Nullable Quiet present() {
        synchronized (tail) {
            return tail.isCurrent() ? present : null;
        }
    }
}
