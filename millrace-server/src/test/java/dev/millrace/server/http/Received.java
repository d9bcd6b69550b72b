package dev.millrace.server.http;

import dev.millrace.failure.MillraceException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A subscriber that asks for one item whenever a test does. */
final class Received<T> implements Flow.Subscriber<T> {
    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private final CompletableFuture<T> failed = new CompletableFuture<>();
    private volatile CompletableFuture<T> asked = new CompletableFuture<>();

    Received(Flow.Publisher<T> publisher) {
        publisher.subscribe(this);
    }

    /** Returns the next item, or throws the failure that has ended the subscription. */
    T next() {
        asked = new CompletableFuture<>();
        subscription.join().request(1);
        try {
            return asked.applyToEither(failed, item -> item)
                    .orTimeout(2, TimeUnit.MINUTES)
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof MillraceException known ? known : e;
        }
    }

    T nextThat(Predicate<T> isWanted) {
        return Stream.generate(this::next).filter(isWanted).findFirst().orElseThrow();
    }

    void cancel() {
        subscription.join().cancel();
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
        subscription.complete(given);
    }

    @Override
    public void onNext(T item) {
        asked.complete(item);
    }

    @Override
    public void onError(Throwable failure) {
        failed.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
        onError(new AssertionError("the publisher has completed"));
    }
}
