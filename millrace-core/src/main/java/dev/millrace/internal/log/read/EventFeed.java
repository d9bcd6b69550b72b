package dev.millrace.internal.log.read;

import static java.util.Objects.requireNonNull;

import dev.millrace.log.Event;
import dev.millrace.spi.log.LogFailures;
import dev.millrace.task.Registration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves one {@link Flow.Subscriber}. It holds a thread only while there are both demand and events. */
public final class EventFeed implements Flow.Subscription {
    private static final Logger LOG = LoggerFactory.getLogger(EventFeed.class);

    private final LogCursor cursor;
    private final Executor executor;
    private final BooleanSupplier isLogClosed;
    private final AtomicLong demand = new AtomicLong();

    /** Wake-ups not yet acted on. Whoever raises it from 0 delivers, so signals never overlap; {@link #start} is first. */
    private final AtomicInteger wakes = new AtomicInteger(1);

    private volatile Flow.@Nullable Subscriber<? super Event> subscriber;
    private volatile Registration registration = () -> {};
    private volatile boolean hasBadRequest;

    public EventFeed(LogCursor cursor, Executor executor, BooleanSupplier isLogClosed) {
        this.cursor = cursor;
        this.executor = executor;
        this.isLogClosed = isLogClosed;
    }

    public void start(Flow.Subscriber<? super Event> target, Function<Runnable, Registration> onChange) {
        subscriber = requireNonNull(target);
        registration = onChange.apply(this::wake);
        try {
            target.onSubscribe(this);
        } catch (RuntimeException e) {
            abandon(e);
        }
        schedule();
    }

    @Override
    public void request(long count) {
        if (count > 0) {
            demand.accumulateAndGet(count, (sum, more) -> sum + more < 0 ? Long.MAX_VALUE : sum + more);
        } else {
            hasBadRequest = true;
        }
        wake();
    }

    @Override
    public void cancel() {
        subscriber = null;
        registration.close();
    }

    private void wake() {
        if (wakes.getAndIncrement() == 0) {
            schedule();
        }
    }

    private void schedule() {
        try {
            executor.execute(this::run);
        } catch (RejectedExecutionException logIsClosed) {
            run();
        }
    }

    private void run() {
        for (int seen = wakes.get(); seen != 0; seen = wakes.addAndGet(-seen)) {
            try {
                deliver();
            } catch (RuntimeException e) {
                abandon(e);
            }
        }
    }

    private void deliver() {
        for (var target = subscriber; target != null; target = subscriber) {
            List<Event> events;
            try {
                checkUsable();
                if (demand.get() == 0) {
                    return;
                }
                events = cursor.advance((int) Math.min(demand.get(), LogCursor.BATCH_EVENTS));
            } catch (RuntimeException e) {
                cancel();
                target.onError(e);
                return;
            }
            demand.addAndGet(-events.size());
            for (int i = 0; i < events.size() && subscriber != null; i++) {
                target.onNext(events.get(i));
            }
            if (cursor.isAtHead()) {
                return;
            }
        }
    }

    private void checkUsable() {
        if (hasBadRequest) {
            throw new IllegalArgumentException("a subscriber must request at least one event (Reactive Streams 3.9)");
        }
        if (isLogClosed.getAsBoolean()) {
            throw LogFailures.closed();
        }
    }

    private void abandon(RuntimeException cause) {
        cancel();
        LOG.warn("a subscriber to the log threw, and gets no more events", cause);
    }
}
