package dev.millrace.acceptance.library;

import static dev.millrace.acceptance.Eventually.eventually;
import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.millrace.Millrace;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.failure.Code;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Events;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Subscription;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsumerHandlersTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final List<String> handled = new CopyOnWriteArrayList<>();
    private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
    /** Lets the calls that hang return. */
    private final CountDownLatch release = new CountDownLatch(1);

    private Millrace millrace;

    sealed interface Mail {}

    record Sent(String to) implements Mail {}

    record Bounced(String to) implements Mail {}

    record OldSent(String address) {}

    @BeforeEach
    void start(@TempDir Path data) {
        Events events = Events.of(Mail.class)
                .alias("Posted", Sent.class)
                .upcast("Posted", 1, OldSent.class, old -> new Sent(old.address()));
        millrace = Millrace.builder().data(data).events(events).meters(meters).start();
    }

    @AfterEach
    void close() {
        release.countDown();
        millrace.close();
    }

    @Test
    void eachTypeGoesToItsNarrowestHandlerInItsPresentForm() {
        millrace.log()
                .append(
                        "mail-1",
                        Expected.any(),
                        NewEvent.of("Posted", new OldSent("ada")),
                        new Bounced("bo"),
                        new Shop.Cancelled(),
                        NewEvent.of("Plain", Json.NULL));
        millrace.log().append("other", Expected.any(), new Sent("cy"));

        millrace.consume(ConsumerDefinition.of("typed", Filter.streams("mail-"))
                        .on(Sent.class, sent -> handled.add("sent " + sent.to()))
                        .on(Mail.class, mail -> handled.add(mail.toString()))
                        .onEvent("Plain", this::note))
                .awaitCaughtUp(PATIENCE);

        assertThat(handled).containsExactly("sent ada", "Bounced[to=bo]", "mail-1@3");
    }

    @Test
    void aDefinitionThatCannotWorkIsRefused() {
        ConsumerDefinition bare = ConsumerDefinition.of("typed");
        Code code = Code.INVALID_CONFIGURATION;

        assertFails(code, () -> millrace.consume(bare)).contains("no handler");
        assertFails(code, () -> millrace.consume(bare.onEvent("Posted", this::note)))
                .contains("alias");
        assertFails(code, () -> bare.on(Sent.class, sent -> {}).on(Sent.class, sent -> {}))
                .contains("two handlers");
        assertFails(
                        code,
                        () -> ConsumerDefinition.of("typed", Filter.ALL, this::note)
                                .on(Sent.class, sent -> {}))
                .contains("keep one kind");
        assertFails(
                        code,
                        () -> ConsumerDefinition.of("typed", Filter.types("Sent"))
                                .on(Sent.class, sent -> {}))
                .contains("leave the types out");
        assertFails(code, () -> bare.threads(0));
        assertFails(code, () -> bare.timeLimit(Duration.ZERO));
        assertThat(millrace.consumers()).isEmpty();
    }

    @Test
    void severalThreadsHandleStreamsAtOnceAndEachStreamInOrder() {
        for (int stream = 0; stream < 12; stream++) {
            millrace.log().append("mail-" + stream, Expected.none(), Collections.nCopies(50, new Sent("ada")));
        }
        var together = new CountDownLatch(4);
        var atOnce = new AtomicInteger();
        var most = new AtomicInteger();
        Map<StreamId, List<Long>> versions = new ConcurrentHashMap<>();

        millrace.consume(ConsumerDefinition.of("parallel", Filter.ALL, event -> {
                            most.accumulateAndGet(atOnce.incrementAndGet(), Math::max);
                            together.countDown();
                            together.await();
                            versions.computeIfAbsent(event.stream(), first -> new ArrayList<>())
                                    .add(event.version().value());
                            atOnce.decrementAndGet();
                        })
                        .threads(4))
                .awaitCaughtUp(PATIENCE);

        assertThat(most).hasValue(4);
        assertThat(versions.values())
                .hasSize(12)
                .containsOnly(LongStream.range(0, 50).boxed().toList());
    }

    @Test
    void aCallThatHangsHoldsOnlyItsStreamIsNotInterruptedAndCountsIfItSucceeds() {
        Shop.fill(millrace, 3);
        var calls = new AtomicInteger();
        ConsumerDefinition slow = ConsumerDefinition.of("slow", Filter.ALL, event -> {
                    if (event.stream().value().equals("order-0")) {
                        calls.incrementAndGet();
                        release.await();
                    }
                    note(event);
                })
                .timeLimit(Duration.ofMillis(200));
        EventConsumer consumer = millrace.consume(slow);
        eventually(() ->
                assertThat(handled).containsExactlyInAnyOrder("order-1@0", "order-1@1", "order-2@0", "order-2@1"));
        eventually(() -> assertThat(consumer.problems(10))
                .singleElement()
                .satisfies(problem -> assertThat(problem.message()).contains("time limit")));
        assertThat(meters.get("millrace.consumer.timeouts").counter().count()).isPositive();

        consumer.close();
        EventConsumer again = millrace.consume(slow);
        millrace.log().append("order-1", Expected.any(), new Shop.Cancelled());
        eventually(() -> assertThat(handled).hasSize(5));
        assertThat(calls).hasValue(1);

        release.countDown();
        again.awaitCaughtUp(PATIENCE);
        assertThat(handled).hasSize(7).endsWith("order-0@0", "order-0@1");
    }

    @Test
    void callsThatHangTakeOnlySoManyThreads() {
        Shop.fill(millrace, 30);
        var calls = new AtomicInteger();
        EventConsumer consumer =
                millrace.consume(ConsumerDefinition.of("stuck", Filter.types(Shop.Placed.class), event -> {
                            calls.incrementAndGet();
                            release.await();
                        })
                        .timeLimit(Duration.ofMillis(1)));

        eventually(() -> {
            assertThat(consumer.status().error()).contains("17 calls");
            assertThat(calls).hasValue(17);
        });

        release.countDown();
        consumer.awaitCaughtUp(PATIENCE);
        assertThat(calls).hasValue(30);
    }

    @Test
    void aResetLastsThroughAStopAndAHandlerMayCloseItsOwnConsumer() {
        Shop.fill(millrace, 2);
        millrace.consume("once", Filter.ALL, event -> {}).close();
        millrace.consumer("once")
                .reset(millrace.log().last("order-0").orElseThrow().position());
        var self = new CompletableFuture<EventConsumer>();

        self.complete(millrace.consume("once", Filter.ALL, event -> {
            self.get().close();
            note(event);
        }));

        eventually(() -> assertThat(millrace.consumer("once").status().lag()).isOne());
        assertThat(handled).containsExactly("order-1@0");
    }

    @Test
    void aSubscriptionSaysWhenItHasCaughtUpWithoutWaitingForTheNextEvent() {
        millrace.log().append("mail-1", Expected.none(), new Sent("ada"));
        for (int batch = 0; batch < 2; batch++) {
            millrace.log().append("other", Expected.any(), Collections.nCopies(1_000, new Bounced("bo")));
        }
        try (Subscription subscription = millrace.log().subscribe(Position.START, Filter.types(Sent.class))) {
            assertTimeoutPreemptively(PATIENCE, () -> {
                while (!subscription.isCaughtUp()) {
                    subscription.poll(Duration.ofDays(1)).forEach(this::note);
                }
            });
            millrace.log().append("mail-1", Expected.any(), new Sent("cy"));

            assertThat(subscription.isCaughtUp()).isTrue();
            assertThat(handled).containsExactly("mail-1@0");
            assertThat(subscription.poll(PATIENCE)).hasSize(1);
        }
    }

    private void note(Event event) {
        handled.add(event.stream() + "@" + event.version());
    }
}
