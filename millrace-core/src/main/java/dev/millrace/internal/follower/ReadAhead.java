package dev.millrace.internal.follower;

import dev.millrace.failure.Code;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogReader;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A follower's reads of the log. During a backlog the next one is fetched while the last is worked on. For one thread. */
final class ReadAhead {
    private static final int BYTES = 4 << 20;

    private final LogReader log;
    private final Executor background;
    private @Nullable Prefetch ahead;

    private record Prefetch(Checkpoint place, CompletableFuture<List<Event>> events) {}

    ReadAhead(LogReader log, Executor background) {
        this.log = log;
        this.background = background;
    }

    /** Returns up to so many events after a place. */
    List<Event> after(Checkpoint place, int count) {
        Prefetch fetched = ahead;
        ahead = null;
        // A read that was made ahead may have failed, or ended at a head that has moved on since.
        List<Event> early = fetched != null && fetched.place.equals(place)
                ? fetched.events.exceptionally(failure -> List.of()).join()
                : List.of();
        return early.isEmpty() || early.size() > count ? read(place, count) : early;
    }

    void fetchAhead(Checkpoint place, int count) {
        ahead = new Prefetch(place, CompletableFuture.supplyAsync(() -> read(place, count), background));
    }

    /** Begins with the place's own event, to see that the log still has it. */
    private List<Event> read(Checkpoint place, int count) {
        if (place.equals(Checkpoint.START)) {
            return log.read(Position.START, Direction.FORWARD, count, BYTES);
        }
        List<Event> read = log.read(place.position(), Direction.FORWARD, count + 1, BYTES);
        if (read.isEmpty() || !Checkpoint.of(read.get(0)).equals(place)) {
            throw Code.LOG_MISMATCH.failure("the log has lost the event at " + place.position());
        }
        return read.subList(1, read.size());
    }
}
