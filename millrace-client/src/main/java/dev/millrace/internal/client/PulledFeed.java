package dev.millrace.internal.client;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.http.ApiClient;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves one {@link Flow.Subscriber}, on a thread of its own, from a source that blocks. It asks the source only on demand. */
final class PulledFeed<T> implements Flow.Subscription {
    private static final System.Logger LOG = System.getLogger(PulledFeed.class.getName());

    private final Flow.Subscriber<? super T> subscriber;
    private final ApiClient http;
    private final AtomicLong demand = new AtomicLong();
    private final Signal changed = new Signal();
    private volatile boolean isCancelled;
    private volatile boolean hasBadRequest;

    /** A source for one thread. */
    interface Items<T> extends AutoCloseable {
        /** Returns the next item, or null if there was none for a while. */
        @Nullable
        T next();

        @Override
        default void close() {}
    }

    private PulledFeed(Flow.Subscriber<? super T> subscriber, ApiClient http) {
        this.subscriber = requireNonNull(subscriber);
        this.http = http;
    }

    static <T> Flow.Publisher<T> publisher(Supplier<Items<T>> source, ApiClient http, Executor threads) {
        return subscriber -> {
            var feed = new PulledFeed<T>(subscriber, http);
            subscriber.onSubscribe(feed);
            threads.execute(() -> feed.run(source.get()));
        };
    }

    /** Runs calls to the server, which fail with {@code closed} soon after a condition holds. */
    static <T> T until(BooleanSupplier isUnwanted, Supplier<T> calls) {
        ReadScope scope = ReadScope.open(ByteBudget.READS, isUnwanted);
        try (scope) {
            return calls.get();
        }
    }

    @Override
    public void request(long count) {
        if (count > 0) {
            demand.accumulateAndGet(count, (sum, more) -> sum + more < 0 ? Long.MAX_VALUE : sum + more);
        } else {
            hasBadRequest = true;
        }
        changed.raise();
    }

    @Override
    public void cancel() {
        isCancelled = true;
        changed.raise();
    }

    private void run(Items<T> items) {
        try (items) {
            while (!isCancelled) {
                Optional<T> item = take(items);
                if (item.isPresent() && !isCancelled) {
                    demand.decrementAndGet();
                    subscriber.onNext(item.get());
                }
            }
        } catch (RuntimeException e) {
            LOG.log(System.Logger.Level.WARNING, "a subscriber threw, and gets nothing more", e);
        }
    }

    /** Waits a while for demand and an item. If that fails, it tells the subscriber and ends the feed. */
    private Optional<T> take(Items<T> items) {
        try {
            long seen = changed.count();
            http.checkWanted();
            if (hasBadRequest) {
                throw new IllegalArgumentException(
                        "a subscriber must request at least one item (Reactive Streams 3.9)");
            }
            if (demand.get() > 0) {
                return until(() -> isCancelled, () -> Optional.ofNullable(items.next()));
            }
            changed.awaitChange(seen, Duration.ofSeconds(1));
        } catch (RuntimeException e) {
            if (!isCancelled) {
                isCancelled = true;
                subscriber.onError(e);
            }
        }
        return Optional.empty();
    }
}
