package dev.millrace.internal.log.read;

import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.log.Event;
import dev.millrace.log.Matches;
import dev.millrace.task.Registration;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** One poll of a subscription whose place a client keeps. */
public final class SinglePoll {
    /** A scan that finds nothing says how far it got after this long, so that the client need not begin it again. */
    private static final Duration SCANNING = Duration.ofSeconds(1);

    private static final Backoff PAUSES = Backoff.ofMillis(5_000, 5_000);

    private SinglePoll() {}

    public static Matches of(LogCursor cursor, Duration patience, Function<Runnable, Registration> onChange) {
        var changed = new Signal();
        Registration registration = onChange.apply(changed::raise);
        try (registration) {
            var waiting = new Wait(changed, patience, PAUSES);
            var scanning = new Wait(SCANNING, PAUSES);
            while (true) {
                List<Event> events = cursor.advance(LogCursor.BATCH_EVENTS);
                if (!events.isEmpty() || (cursor.isAtHead() ? waiting : scanning).isOver()) {
                    return new Matches(events, cursor.place(), cursor.isAtHead());
                }
                if (cursor.isAtHead()) {
                    waiting.pause();
                } else {
                    LogPages.giveWay(ReadScope.current(), events);
                }
            }
        }
    }
}
