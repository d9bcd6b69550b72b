package dev.millrace.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class LatestSubscriptionTest {
    private final Deque<Runnable> queued = new ArrayDeque<>();
    private final List<Object> signals = new ArrayList<>();

    private LatestSubscription<String> open(
            Consumer<Flow.Subscription> onSubscribe, Consumer<Flow.Subscription> onNext) {
        return LatestSubscription.open(
                new Flow.Subscriber<String>() {
                    private Flow.Subscription subscription;

                    @Override
                    public void onSubscribe(Flow.Subscription given) {
                        subscription = given;
                        onSubscribe.accept(given);
                        assertThat(queued)
                                .as("signals before onSubscribe has returned")
                                .isEmpty();
                    }

                    @Override
                    public void onNext(String item) {
                        signals.add(item);
                        onNext.accept(subscription);
                    }

                    @Override
                    public void onError(Throwable failure) {
                        signals.add(failure.getClass());
                    }

                    @Override
                    public void onComplete() {
                        signals.add("complete");
                    }
                },
                queued::add);
    }

    private void offer(LatestSubscription<String> subscription, String... states) {
        for (String state : states) {
            subscription.offer(state, () -> state);
            deliver();
        }
    }

    private void deliver() {
        assertThat(queued).as("threads that signal at once").hasSizeLessThan(2);
        while (!queued.isEmpty()) {
            queued.remove().run();
        }
    }

    @Test
    void aSlowSubscriberSkipsToTheLastStateAndNeverGetsOneTwiceInARow() {
        LatestSubscription<String> subscription = open(given -> given.request(1), given -> {});
        offer(subscription, "a", "b", "c");
        assertThat(signals).containsExactly("a");

        subscription.request(1);
        deliver();
        offer(subscription, "d", "c");
        subscription.request(1);
        deliver();
        assertThat(signals).containsExactly("a", "c");

        offer(subscription, "e");
        assertThat(signals).containsExactly("a", "c", "e");
    }

    @Test
    void demandAddsUpWithoutOverflow() {
        LatestSubscription<String> subscription =
                open(given -> given.request(Long.MAX_VALUE), given -> given.request(Long.MAX_VALUE));
        offer(subscription, "a", "b", "c");
        assertThat(signals).containsExactly("a", "b", "c");
    }

    @Test
    void aRequestOfNothingIsTheLastSignal() {
        LatestSubscription<String> subscription = open(given -> given.request(0), given -> {});
        subscription.request(1);
        offer(subscription, "a");
        subscription.fail(new IllegalStateException());
        deliver();
        assertThat(signals).containsExactly(IllegalArgumentException.class);
    }

    @Test
    void nothingFollowsACancellation() {
        LatestSubscription<String> subscription = open(given -> given.request(5), Flow.Subscription::cancel);
        offer(subscription, "a", "b");
        subscription.request(-1);
        deliver();
        assertThat(signals).containsExactly("a");
        assertThat(subscription.isOver()).isTrue();
    }

    @Test
    void aStateThatCannotBeMadeEndsIt() {
        LatestSubscription<String> subscription = open(given -> given.request(1), given -> {});
        subscription.offer("a", () -> {
            throw new ArithmeticException();
        });
        deliver();
        assertThat(signals).containsExactly(ArithmeticException.class);
    }

    @Test
    void aSubscriberThatThrowsIsCancelledAndItsFailureReported() throws InterruptedException {
        LatestSubscription<String> subscription = open(given -> given.request(5), given -> {
            throw new ArithmeticException();
        });
        var thread = new Thread(() -> offer(subscription, "a", "b"));
        thread.setUncaughtExceptionHandler((same, failure) -> signals.add("reported"));
        thread.start();
        thread.join();
        assertThat(signals).containsExactly("a", "reported");
    }

    @Test
    void aNullSubscriberIsRefused() {
        assertThatThrownBy(() -> LatestSubscription.open(null, queued::add)).isInstanceOf(NullPointerException.class);
    }
}
