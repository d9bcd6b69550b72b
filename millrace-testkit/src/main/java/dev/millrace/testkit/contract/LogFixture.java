package dev.millrace.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.log.EventLog;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Log;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Page;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.spi.log.LogStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** What the parts of {@link LogContract} share. */
interface LogFixture {
    /** What the logs' clock says. It has more digits than most databases' timestamps. */
    Instant NOW = Instant.parse("2031-02-03T04:05:06.123456789Z");

    Duration PATIENCE = Duration.ofSeconds(60);

    /** Returns the log under test, opening it if need be. */
    EventLog log();

    /** Returns the store of {@link #log}. */
    LogStore store();

    /** Returns the log as another process has it; of a store that cannot be shared, {@link #log} itself. */
    EventLog otherLog();

    /** Closes every log, so that the next call of {@link #log} is a restart. */
    void closeLogs();

    static NewEvent event(String id) {
        return NewEvent.of("Noted", id).withId(id);
    }

    static NewEvent tagged(String type, String... tags) {
        return NewEvent.of(type, 0).withTags(tags);
    }

    /** Returns events whose data are the numbers in a range, which includes only its start. */
    static Object[] numbered(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(n -> NewEvent.of("Counted", n))
                .toArray();
    }

    static List<Integer> numbers(List<Event> events) {
        return events.stream().map(event -> event.data(Integer.class)).toList();
    }

    static List<Integer> range(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }

    static List<Event> everything(Log log) {
        List<Event> events = new ArrayList<>();
        Page<Position> page = new Page<>(List.of(), Position.START, false);
        while (!page.end()) {
            page = log.readAll(Filter.ALL, new Range<>(Direction.FORWARD, page.next(), Limits.PAGE_ITEMS));
            events.addAll(page.events());
        }
        return events;
    }

    static void assertFails(Code code, Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        MillraceException.class,
                        e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
    }

    /** Starts some threads, each with its number, and returns what ends when all have. */
    static CompletableFuture<Void> inThreads(int count, IntConsumer work) {
        return CompletableFuture.allOf(IntStream.range(0, count)
                .mapToObj(n -> CompletableFuture.runAsync(() -> work.accept(n), task -> new Thread(task).start()))
                .toArray(CompletableFuture[]::new));
    }
}
