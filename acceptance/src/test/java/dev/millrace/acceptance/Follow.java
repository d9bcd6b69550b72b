package dev.millrace.acceptance;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.failure.Code;
import dev.millrace.log.Position;
import dev.millrace.testsupport.Failures;
import dev.millrace.view.Live;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A subscriber to a live query, which asks for a state only when the test takes one, and checks that none goes back in time. */
public final class Follow<P> implements Flow.Subscriber<Live<P>>, AutoCloseable {
    private final BlockingQueue<Supplier<Live<P>>> signals = new LinkedBlockingQueue<>();
    private Flow.Subscription subscription;
    private Position position = Position.START;

    public static <P> Follow<P> of(Flow.Publisher<Live<P>> pages) {
        var follow = new Follow<P>();
        pages.subscribe(follow);
        return follow;
    }

    /** Returns the next state, or throws what ended the subscription. */
    public Live<P> next() {
        subscription.request(1);
        try {
            Live<P> state = requireNonNull(signals.poll(2, TimeUnit.MINUTES), "no state came")
                    .get();
            assertThat(state.position()).isGreaterThanOrEqualTo(position);
            position = state.position();
            return state;
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns the next page that is current. On a busy machine any page may be stale for a while. */
    public P current() {
        return until(Live::isCurrent).page();
    }

    public Live<P> until(Predicate<Live<P>> wanted) {
        return Stream.generate(this::next).filter(wanted).findFirst().orElseThrow();
    }

    /** Takes states until a current one has some value. */
    public <V> Live<P> shows(Function<P, V> part, V value) {
        return until(state -> state.isCurrent() && part.apply(state.page()).equals(value));
    }

    /** Takes states until one is stale for a reason that has some words. */
    public Live<P> staleFor(String words) {
        return until(state -> !state.isCurrent() && state.stale().contains(words));
    }

    public void endsWith(Code code) {
        Failures.assertFails(code, () -> until(state -> false));
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
        subscription = given;
    }

    @Override
    public void onNext(Live<P> state) {
        signals.add(() -> state);
    }

    @Override
    public void onError(Throwable failure) {
        signals.add(() -> {
            throw failure instanceof RuntimeException known ? known : new IllegalStateException(failure);
        });
    }

    @Override
    public void onComplete() {
        onError(new IllegalStateException("a live query never completes"));
    }

    @Override
    public void close() {
        subscription.cancel();
    }
}
