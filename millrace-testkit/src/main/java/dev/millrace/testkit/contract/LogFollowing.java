package dev.millrace.testkit.contract;

import static dev.millrace.testkit.contract.LogFixture.assertFails;
import static dev.millrace.testkit.contract.LogFixture.event;
import static dev.millrace.testkit.contract.LogFixture.everything;
import static dev.millrace.testkit.contract.LogFixture.inThreads;
import static dev.millrace.testkit.contract.LogFixture.numbered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.failure.Code;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.Log;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.StreamId;
import dev.millrace.log.Subscription;
import dev.millrace.spi.log.LogStore;
import dev.millrace.task.Registration;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

/** The part of {@link LogContract} on reading while others write. */
interface LogFollowing extends LogFixture {
    @Test
    default void aTailingReaderMissesNothingOfConcurrentWriters() {
        List<Log> logs = List.of(log(), otherLog());
        CompletableFuture<Void> writers = inThreads(8, thread -> {
            for (int n = 0; n < 25; n++) {
                Log log = logs.get(thread % 2);
                Position written = log.append("s" + n % 5 + thread / 2, Expected.any(), numbered(0, 2))
                        .position();
                assertThat(log.head()).isGreaterThanOrEqualTo(written);
            }
        });
        List<Event> seen = new ArrayList<>();
        try (Subscription tail = log().subscribe(Position.START, Filter.ALL)) {
            for (boolean isDone = false; !isDone; ) {
                boolean wereWritersDone = writers.isDone();
                List<Event> events = tail.poll(Duration.ofMillis(20));
                seen.addAll(events);
                isDone = wereWritersDone && events.isEmpty();
            }
        }
        writers.join();

        assertThat(seen).hasSize(400).isEqualTo(everything(log()));
        assertThat(seen.stream().map(event -> event.position().toString()).toList())
                .isSorted()
                .doesNotHaveDuplicates();
        Map<StreamId, Long> counts = new HashMap<>();
        seen.forEach(event ->
                assertThat(event.version().value()).isEqualTo(counts.merge(event.stream(), 1L, Long::sum) - 1));
    }

    @Test
    default void aPositionThatTheLogNeverGaveIsRefused() {
        Position head = log().append("s", Expected.any(), event("a")).position();
        var beyond = new Position(head.major() + 1, 0);

        assertFails(Code.UNKNOWN_POSITION, () -> log().subscribe(beyond, Filter.ALL));
        assertFails(Code.UNKNOWN_POSITION, () -> log().readAll(Filter.ALL, Range.forward(beyond)));
        assertThat(log().readAll(Filter.ALL, Range.forward(head.next())).events())
                .isEmpty();
    }

    @Test
    default void skippedPositionsAreNeitherCountedNorAccepted() {
        for (int run = 0; run < 3; run++) {
            log().skipPositions();
            closeLogs();
            log().append("s", Expected.any(), numbered(3 * run, 3 * run + 2));
            otherLog().append("s", Expected.any(), numbered(3 * run + 2, 3 * run + 3));
        }
        List<Event> events = everything(log());
        var skipped = new Position(events.get(3).position().major() - 1, 7);

        assertThat(LogFixture.numbers(events)).isEqualTo(LogFixture.range(0, 9));
        assertFails(Code.UNKNOWN_POSITION, () -> log().subscribe(new Position(1, 0), Filter.ALL));
        assertFails(Code.UNKNOWN_POSITION, () -> log().subscribe(skipped, Filter.ALL));
        assertThat(store().read(skipped, Direction.FORWARD, 9, 1_000)).isEqualTo(events.subList(3, 9));
        assertThat(store().read(skipped, Direction.BACKWARD, 1, 1_000)).containsExactly(events.get(2));
        assertThat(store().read(Position.END, Direction.BACKWARD, 9, 1_000)).hasSameElementsAs(events);
        for (int i = 0; i < events.size(); i++) {
            assertThat(store().hasEventAt(events.get(i).position())).isTrue();
            assertThat(store().countAfter(events.get(i).position())).isEqualTo(8 - i);
        }
    }

    @Test
    default void aListenerIsToldOfEveryWritersAppendsOnceTheyCanBeRead() {
        LogStore store = store();
        Set<Position> heads = ConcurrentHashMap.newKeySet();
        List<Log> logs = List.of(log(), otherLog());
        try (Registration ignored = store.onAppend(() -> heads.add(store.head()))) {
            for (int n = 0; n < 4; n++) {
                Position written = logs.get(n % 2)
                        .append("s", Expected.any(), event("e" + n))
                        .position();
                await().atMost(PATIENCE).pollInterval(Duration.ofMillis(5)).until(() -> heads.contains(written));
            }
        }
    }
}
