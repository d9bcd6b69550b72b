package dev.millrace.internal.client;

import dev.millrace.internal.http.ApiClient;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Matches;
import dev.millrace.log.Position;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A live reader's place in a server's log. The server keeps nothing between two fetches, so any member can answer the next,
 * and it goes on with no gap or repeat. For one thread at a time.
 */
final class RemoteCursor {
    /** The longest that one request waits on the server. */
    private static final Duration WAIT = Duration.ofSeconds(4);

    private static final Duration CROWDED_PAUSE = Duration.ofMillis(200);

    /** Events that have lain here for longer are fetched again, since they may have been erased. */
    private static final long FRESH_NANOS = Duration.ofSeconds(2).toNanos();

    private final RemoteLog log;
    private final ApiClient http;
    private final Filter filter;
    private Position place;
    private @Nullable String logId;

    /** What retention deletes up to here is not missed: a reader from the start takes what is left of what the log held then. */
    private @Nullable Position since;

    record Batch(Matches page, long fetchedAt) {
        boolean isStale() {
            return System.nanoTime() - fetchedAt > FRESH_NANOS;
        }
    }

    RemoteCursor(RemoteLog log, ApiClient http, Filter filter, Position after) {
        this.log = log;
        this.http = http;
        this.filter = filter;
        this.place = after;
        this.since = after.equals(Position.START) ? null : after;
    }

    Position place() {
        return place;
    }

    void moveTo(Position passed) {
        place = passed;
    }

    /** Reads what follows the place, without moving. */
    Batch fetch(Duration patience) {
        if (logId == null || since == null) {
            RemoteLog.Head head = log.headAndErasures();
            logId = head.log();
            since = Objects.requireNonNullElse(since, head.position());
        }
        Duration wait = Collections.min(List.of(patience, WAIT));
        long start = System.nanoTime();
        Matches page = log.poll(filter, logId, place, since, wait);
        if (page.end() && page.events().isEmpty()) {
            // A server that has too many waiting answers at once.
            http.pause(Collections.min(List.of(CROWDED_PAUSE, wait.minusNanos(System.nanoTime() - start))));
        }
        return new Batch(page, System.nanoTime());
    }

    /** Returns a source of single events, which holds at most one batch. */
    PulledFeed.Items<Event> oneByOne() {
        return new PulledFeed.Items<>() {
            private Iterator<Event> unsent = Collections.emptyIterator();
            private @Nullable Batch batch;

            @Override
            public @Nullable Event next() {
                if (batch == null || batch.isStale() || !unsent.hasNext()) {
                    batch = fetch(WAIT);
                    unsent = batch.page.events().iterator();
                }
                Event event = unsent.hasNext() ? unsent.next() : null;
                place = event != null && unsent.hasNext() ? event.position() : batch.page.head();
                return event;
            }
        };
    }
}
