package dev.millrace.internal.log;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.failure.Code;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.log.Subscription;
import dev.millrace.log.Version;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import reactor.adapter.JdkFlowAdapter;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;

class LiveReadingTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final SpiedLog spied = new SpiedLog();
    private final EventLog log = spied.log;

    @AfterEach
    void close() {
        log.close();
    }

    @Test
    void aWaitingPollIsWokenByAMatchAndDoesNotPoll() {
        try (Subscription live = log.subscribe(Position.START, Filter.streams("s"))) {
            var poll = waitingPoll(live);

            append("s", 1);

            assertThat(poll.join()).hasSize(1);
            assertThat(reads()).isEqualTo(2);
        }
    }

    @Test
    void closingASubscriptionEndsItsPoll() {
        Subscription live = log.subscribe(Position.START, Filter.ALL);
        var poll = waitingPoll(live);

        live.close();

        assertThat(poll.join()).isEmpty();
    }

    @Test
    void closingTheLogFailsItsLiveReaders() {
        var poll = waitingPoll(log.subscribe(Position.START, Filter.ALL));
        var stream = flux(Filter.ALL).then().toFuture();

        log.close();

        for (CompletableFuture<?> reader :
                List.of(poll, stream, flux(Filter.ALL).then().toFuture())) {
            assertThatThrownBy(reader::join).cause().hasFieldOrPropertyWithValue("code", Code.CLOSED);
        }
        assertFails(Code.CLOSED, () -> log.subscribe(Position.START, Filter.ALL));
    }

    @Test
    void reactorGetsTheBacklogAndThenLiveEvents() {
        append("s", 1_000);
        append("other", 1_000);
        var versions = flux(Filter.streams("s"))
                .limitRate(7)
                .map(event -> event.version().value())
                .take(1_500)
                .collectList()
                .toFuture();

        append("s", 1_000);

        assertThat(versions)
                .succeedsWithin(PATIENCE)
                .isEqualTo(LongStream.range(0, 1_500).boxed().toList());
    }

    @Test
    void aSubscriberThatStopsAskingCausesNoReadAndHoldsNothingUp() {
        List<Event> received = new CopyOnWriteArrayList<>();
        var subscriber = new BaseSubscriber<Event>() {
            @Override
            protected void hookOnSubscribe(org.reactivestreams.Subscription subscription) {
                request(3);
            }

            @Override
            protected void hookOnNext(Event event) {
                received.add(event);
            }
        };
        append("s", 100);
        flux(Filter.ALL).subscribe(subscriber);
        await().until(() -> received.size() == 3);

        append("s", 100);
        subscriber.request(2);

        await().until(() -> received.size() == 5);
        assertThat(received.get(4).version()).isEqualTo(new Version(4));
        assertThat(reads()).isEqualTo(2);
        subscriber.cancel();
    }

    @Test
    void aFilteredBatchIsReadOnceHoweverSmallTheRequests() {
        append("s", 1_000);

        assertThat(flux(Filter.streams("s")).limitRate(1).take(1_000).count().block(PATIENCE))
                .isEqualTo(1_000);
        assertThat(reads()).isLessThan(5);
    }

    @Test
    void askingForNothingIsAnError() {
        var failure = new CompletableFuture<Throwable>();
        log.publisher(Position.START, Filter.ALL).subscribe(new Flow.Subscriber<>() {
            @Override
            public void onSubscribe(Flow.Subscription subscription) {
                subscription.request(0);
            }

            @Override
            public void onNext(Event event) {
                failure.cancel(false);
            }

            @Override
            public void onError(Throwable cause) {
                failure.complete(cause);
            }

            @Override
            public void onComplete() {
                failure.cancel(false);
            }
        });

        assertThat(failure).succeedsWithin(PATIENCE).isInstanceOf(IllegalArgumentException.class);
    }

    private Flux<Event> flux(Filter filter) {
        return JdkFlowAdapter.flowPublisherToFlux(log.publisher(Position.START, filter));
    }

    private void append(String stream, int events) {
        log.append(
                stream,
                Expected.any(),
                Collections.nCopies(events, NewEvent.of("T", 1)).toArray());
    }

    private int reads() {
        return Collections.frequency(spied.calls, "read");
    }

    private static CompletableFuture<List<Event>> waitingPoll(Subscription live) {
        var thread = new AtomicReference<Thread>();
        var poll = CompletableFuture.supplyAsync(
                () -> live.poll(Duration.ofSeconds(Long.MAX_VALUE)), task -> thread.set(new Thread(task)));
        thread.get().start();
        await().until(() -> thread.get().getState() == Thread.State.TIMED_WAITING);
        return poll;
    }
}
