package dev.millrace.internal.log.read;

import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.concurrent.Signal;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.log.Subscription;
import dev.millrace.task.Registration;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A subscription that reads on its caller's thread, and sleeps at the head until it is told of an append. */
public final class PolledSubscription implements Subscription {
    private final LogCursor cursor;
    private final Signal changed = new Signal();
    private final Registration registration;
    private volatile boolean isClosed;

    /** The head when the caller first asked whether it has caught up. */
    private @Nullable Position backlogEnd;

    public PolledSubscription(LogCursor cursor, Function<Runnable, Registration> onChange) {
        this.cursor = cursor;
        this.registration = onChange.apply(changed::raise);
    }

    @Override
    public List<Event> poll(Duration timeout) {
        Position awaited = backlogEnd == null || cursor.hasReturned(backlogEnd) ? null : backlogEnd;
        long start = System.nanoTime();
        long allowed = TimeUnit.NANOSECONDS.convert(timeout);
        for (long seen = changed.count(); !isClosed; seen = changed.count()) {
            List<Event> events = cursor.advance(LogCursor.BATCH_EVENTS);
            long left = allowed - (System.nanoTime() - start);
            if (!events.isEmpty() || left <= 0 || (awaited != null && cursor.hasReturned(awaited))) {
                return events;
            }
            long before = seen;
            ReadScope.current()
                    .withoutPermit(() -> changed.awaitChange(before, Duration.ofNanos(cursor.isAtHead() ? left : 0)));
        }
        return List.of();
    }

    @Override
    public boolean isCaughtUp() {
        if (backlogEnd == null) {
            backlogEnd = cursor.head();
        }
        return cursor.hasReturned(backlogEnd);
    }

    @Override
    public void close() {
        isClosed = true;
        registration.close();
        changed.raise();
    }
}
