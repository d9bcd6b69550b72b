package dev.millrace.internal.concurrent;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives a subscriber the latest of a series of states, whenever it asks for one. It holds one state at most, which the next replaces.
 * (The JDK's {@code SubmissionPublisher} drops the newest item instead.) It is safe for any number of threads, and only
 * {@link #open} calls the subscriber on the caller's.
 */
public final class LatestSubscription<T> implements Flow.Subscription {
    private final Executor executor;

    /** Null once it has cancelled, or has been told of a failure. */
    private Flow.@Nullable Subscriber<? super T> subscriber;

    private long demand;
    private @Nullable Supplier<T> pending;
    private @Nullable Object pendingIdentity;
    private @Nullable Object deliveredIdentity;
    private @Nullable Throwable failure;

    /** Whether a thread has the turn to call the subscriber. At first that is the one that calls {@code onSubscribe}. */
    private boolean isSignalling = true;

    private LatestSubscription(Flow.Subscriber<? super T> subscriber, Executor executor) {
        this.subscriber = subscriber;
        this.executor = executor;
    }

    /** Calls {@code onSubscribe}. All later calls of the subscriber are made on the executor, one at a time. */
    public static <T> LatestSubscription<T> open(Flow.Subscriber<? super T> subscriber, Executor executor) {
        var subscription = new LatestSubscription<T>(requireNonNull(subscriber, "subscriber"), executor);
        subscription.call(() -> subscriber.onSubscribe(subscription));
        synchronized (subscription) {
            subscription.isSignalling = false;
            subscription.signalIfDue();
        }
        return subscription;
    }

    /**
     * Sets the latest state. It is not delivered if the subscriber had an equal one last.
     *
     * @param identity a small value that is equal for equal states
     * @param state is called just before the delivery, and what it throws ends the subscription
     */
    public synchronized void offer(Object identity, Supplier<T> state) {
        if (!isOver()) {
            pending = identity.equals(deliveredIdentity) ? null : state;
            pendingIdentity = identity;
            signalIfDue();
        }
    }

    /** Ends it, whatever the demand. A state that has yet to be delivered is dropped. */
    public synchronized void fail(Throwable cause) {
        if (!isOver()) {
            failure = cause;
            pending = null;
            signalIfDue();
        }
    }

    /** Returns whether it has been cancelled or has failed. */
    public synchronized boolean isOver() {
        return subscriber == null || failure != null;
    }

    @Override
    public synchronized void request(long more) {
        if (more <= 0) {
            fail(new IllegalArgumentException("a subscriber must request 1 or more (rule 3.9 of Reactive Streams)"));
        } else {
            demand = demand + more < 0 ? Long.MAX_VALUE : demand + more;
            signalIfDue();
        }
    }

    @Override
    public synchronized void cancel() {
        subscriber = null;
        pending = null;
    }

    private boolean isDue() {
        return subscriber != null && (failure != null || (pending != null && demand > 0));
    }

    private void signalIfDue() {
        if (!isSignalling && isDue()) {
            isSignalling = true;
            executor.execute(() -> {
                for (Runnable signal = nextSignal(); signal != null; signal = nextSignal()) {
                    call(signal);
                }
            });
        }
    }

    private synchronized @Nullable Runnable nextSignal() {
        if (!isDue()) {
            isSignalling = false;
            return null;
        }
        Flow.Subscriber<? super T> receiver = requireNonNull(subscriber);
        Throwable cause = failure;
        if (cause != null) {
            cancel();
            return () -> receiver.onError(cause);
        }
        Supplier<T> state = requireNonNull(pending);
        pending = null;
        deliveredIdentity = pendingIdentity;
        demand--;
        return () -> deliver(state, receiver);
    }

    private void deliver(Supplier<T> state, Flow.Subscriber<? super T> receiver) {
        T item;
        try {
            item = state.get();
        } catch (RuntimeException | Error e) {
            fail(e);
            return;
        }
        receiver.onNext(item);
    }

    /** A subscriber that throws counts as cancelled, and may not be told (rule 2.13). */
    private void call(Runnable signal) {
        try {
            signal.run();
        } catch (RuntimeException | Error e) {
            cancel();
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
        }
    }
}
