package dev.millrace.acceptance.library;

import static dev.millrace.acceptance.Eventually.eventually;
import static dev.millrace.testsupport.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.failure.Code;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsumersTest {
    private final List<String> handled = new CopyOnWriteArrayList<>();

    @TempDir
    Path data;

    @Test
    void aConsumerGetsItsEventsInOrderAndGoesOnAfterARestart() {
        try (Millrace millrace = Millrace.builder().data(data).start()) {
            Shop.fill(millrace, 2);
            millrace.consume("mailer", Filter.types(Shop.Placed.class), this::note);
            eventually(() -> assertThat(handled).containsExactly("order-0@0", "order-1@0"));
        }
        try (Millrace millrace = Millrace.builder().data(data).start()) {
            millrace.log().append("order-1", Expected.any(), new Shop.Placed("ada", "again"));
            millrace.consume("mailer", Filter.types(Shop.Placed.class), this::note);
            eventually(() -> assertThat(handled).containsExactly("order-0@0", "order-1@0", "order-1@2"));
        }
    }

    @Test
    void anEventThatKeepsFailingHoldsBackOnlyItsOwnStreamEvenThroughARestart() {
        try (Millrace millrace = Millrace.builder().data(data).start()) {
            EventConsumer consumer = millrace.consume("mailer", Filter.ALL, event -> {
                if (event.stream().value().equals("order-1") && event.version().value() == 0) {
                    throw new IOException("no such mailbox");
                }
                note(event);
            });
            Shop.fill(millrace, 3);

            eventually(() -> {
                assertThat(handled).containsExactly("order-0@0", "order-0@1", "order-2@0", "order-2@1");
                assertThat(consumer.status().lag()).isEqualTo(2);
            });
            assertThat(consumer.status().error()).contains("order-1", "no such mailbox");
            assertThat(consumer.status().lagAge()).isPositive();
            assertThat(consumer.problems(10)).singleElement().satisfies(problem -> {
                assertThat(problem.stream() + "@" + problem.version()).isEqualTo("order-1@0");
                assertThat(problem.message()).contains("no such mailbox");
            });
        }
        handled.clear();
        try (Millrace millrace = Millrace.builder().data(data).start()) {
            millrace.log().append("order-1", Expected.any(), new Shop.Cancelled());
            EventConsumer consumer = millrace.consume("mailer", Filter.ALL, this::note);

            eventually(() -> assertThat(handled).containsExactly("order-1@0", "order-1@1", "order-1@2"));
            eventually(() -> assertThat(consumer.problems(10)).isEmpty());
        }
    }

    @Test
    void aClassThatCannotBeLoadedHoldsBackOnlyItsOwnStream() {
        try (Millrace millrace = Millrace.builder().data(data).start()) {
            Shop.fill(millrace, 3);
            EventConsumer consumer = millrace.consume("mailer", Filter.types(Shop.Placed.class), event -> {
                if (event.stream().value().equals("order-1")) {
                    throw new NoClassDefFoundError("Template");
                }
                note(event);
            });

            eventually(() -> assertThat(consumer.problems(10)).hasSize(1));
            assertThat(handled).containsExactly("order-0@0", "order-2@0");
        }
    }

    @Test
    void failuresAreLoggedOnceWithTheirStackAndMeteredAndRetriedUnderAClockThatStandsStill() {
        var meters = new SimpleMeterRegistry();
        var isDown = new AtomicBoolean(true);
        var log = new ByteArrayOutputStream();
        PrintStream standardError = System.err;
        System.setErr(new PrintStream(log, true, UTF_8));
        try (Millrace millrace = Millrace.builder()
                .data(data)
                .meters(meters)
                .clock(InstantSource.fixed(Instant.parse("2030-01-01T00:00:00Z")))
                .start()) {
            Shop.fill(millrace, 3);
            EventConsumer consumer = millrace.consume("mailer", Filter.ALL, event -> {
                if (isDown.get()) {
                    throw new IOException("no mail server");
                }
                note(event);
            });

            eventually(() -> assertThat(
                            meters.get("millrace.consumer.failures").counter().count())
                    .isGreaterThan(3));
            assertThat(meters.get("millrace.consumer.held.streams").gauge().value())
                    .isEqualTo(3);
            assertThat(meters.get("millrace.consumer.lag.events").gauge().value())
                    .isEqualTo(6);
            assertThat(log.toString(UTF_8))
                    .containsOnlyOnce("IOException: no mail server")
                    .contains("at " + getClass().getName());

            isDown.set(false);
            eventually(() ->
                    assertThat(consumer.status()).extracting("lag", "error").containsExactly(0L, null));
            assertThat(handled).hasSize(6);
        } finally {
            System.setErr(standardError);
        }
    }

    @Test
    void aConsumerCannotBeStartedTwiceInOneInstance() {
        try (Millrace millrace = Millrace.builder().data(data).start()) {
            EventConsumer first = millrace.consume("mailer", Filter.ALL, this::note);

            assertFails(Code.INVALID_CONFIGURATION, () -> millrace.consume("Mailer", Filter.ALL, this::note))
                    .contains("already");
            first.close();
            millrace.consume("mailer", Filter.ALL, this::note);
            first.close();
            assertFails(Code.INVALID_CONFIGURATION, () -> millrace.consume("mailer", Filter.ALL, this::note));
        }
    }

    @Test
    void aPauseLastsThroughARestartAndShowsAsLag() {
        try (Millrace millrace = Millrace.builder().data(data).start()) {
            millrace.consume("mailer", Filter.ALL, this::note).pause();
            Shop.fill(millrace, 2);
        }
        try (Millrace millrace = Millrace.builder().data(data).start()) {
            EventConsumer consumer = millrace.consume("mailer", Filter.ALL, this::note);
            assertThat(consumer.status().paused()).isTrue();
            assertThat(consumer.status().lag()).isEqualTo(4);
            assertThat(handled).isEmpty();

            consumer.resume();

            eventually(() -> assertThat(handled).hasSize(4));
        }
    }

    @Test
    void oneThatStartsAtTheHeadPassesOverTheBacklogOnlyOnce() {
        ConsumerDefinition mailer =
                ConsumerDefinition.of("mailer", Filter.ALL, this::note).startingAtHead();
        try (Millrace millrace = Millrace.builder().data(data).start()) {
            Shop.fill(millrace, 2);
            millrace.consume(mailer).close();
            millrace.log().append("order-1", Expected.any(), new Shop.Cancelled());

            millrace.consume(mailer);

            eventually(() -> assertThat(handled).containsExactly("order-1@2"));
        }
    }

    @Test
    void aConsumerThatIsClosedIsLetGo() {
        try (Millrace millrace = Millrace.builder().data(data).start()) {
            var consumer = new WeakReference<>(millrace.consume("mailer", Filter.ALL, this::note));
            consumer.get().close();

            eventually(() -> {
                System.gc();
                assertThat(consumer.get()).isNull();
            });
        }
    }

    private void note(Event event) {
        handled.add(event.stream() + "@" + event.version());
    }
}
