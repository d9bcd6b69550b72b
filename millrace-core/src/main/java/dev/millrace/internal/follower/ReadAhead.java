package dev.millrace.internal.follower;

import dev.millrace.failure.Code;
import dev.millrace.log.Event;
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

    static int bytes() {
        return BatchMemory.upTo(BYTES);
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

    void forget() {
        ahead = null;
    }

    void fetchAhead(Checkpoint place, int count) {
        ahead = new Prefetch(place, CompletableFuture.supplyAsync(() -> read(place, count), background));
    }

    private List<Event> read(Checkpoint place, int count) {
        return place.readOn(log, count, bytes())
                .orElseThrow(() -> Code.LOG_MISMATCH.failure("the log has lost the event at " + place.position()));
    }
}
