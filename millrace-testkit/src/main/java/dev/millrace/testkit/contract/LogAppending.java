package dev.millrace.testkit.contract;

import static dev.millrace.testkit.contract.LogFixture.assertFails;
import static dev.millrace.testkit.contract.LogFixture.event;
import static dev.millrace.testkit.contract.LogFixture.everything;
import static dev.millrace.testkit.contract.LogFixture.inThreads;
import static dev.millrace.testkit.contract.LogFixture.numbered;
import static dev.millrace.testkit.contract.LogFixture.numbers;
import static dev.millrace.testkit.contract.LogFixture.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.failure.Code;
import dev.millrace.internal.log.EventLog;
import dev.millrace.json.Json;
import dev.millrace.log.Append;
import dev.millrace.log.Appended;
import dev.millrace.log.AppendedAll;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.Log;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.Version;
import dev.millrace.log.VersionConflictException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** The part of {@link LogContract} on expected versions, retries and atomicity. */
interface LogAppending extends LogFixture {
    @Test
    default void everyExpectationIsEnforced() {
        assertFails(Code.VERSION_CONFLICT, () -> log().append("s", Expected.exists(), event("x")));
        assertFails(Code.VERSION_CONFLICT, () -> log().append("s", Expected.version(0), event("x")));
        log().append("s", Expected.none(), event("a"), event("b"));
        for (Expected wrong :
                List.of(Expected.none(), Expected.version(0), Expected.version(2), Expected.version(Long.MAX_VALUE))) {
            assertThatThrownBy(() -> log().append("s", wrong, event("x")))
                    .isInstanceOfSatisfying(VersionConflictException.class, conflict -> {
                        assertThat(conflict.expected()).isEqualTo(wrong);
                        assertThat(conflict.actual()).contains(new Version(1));
                    });
        }
        log().append("s", Expected.version(1), event("c"));
        log().append("s", Expected.exists(), event("d"));
        Appended last = log().append("s", Expected.any(), event("e"));

        assertThat(last).isEqualTo(new Appended(new Version(4), log().head(), 1));
        assertThat(everything(log())).extracting(Event::id).containsExactly("a", "b", "c", "d", "e");
    }

    @Test
    default void aRetryGetsItsFirstAnswerEvenAfterARestart() {
        Appended first = log().append("s", Expected.none(), event("a"), event("b"));
        log().append("s", Expected.any(), event("c"));
        String id = store().id();
        closeLogs();

        for (Expected any : List.of(Expected.none(), Expected.any(), Expected.version(2), Expected.version(7))) {
            assertThat(log().append("s", any, event("a"), event("b")))
                    .isEqualTo(new Appended(first.version(), first.position(), 0));
        }
        assertThat(log().append("s", Expected.version(2), event("d")).position())
                .isEqualTo(log().head());
        assertThat(everything(log())).extracting(Event::id).containsExactly("a", "b", "c", "d");
        assertThat(store().id()).isEqualTo(id);
    }

    @Test
    default void aPartialRepeatIsCompletedOnlyWhenAnyVersionWillDo() {
        log().append("s", Expected.any(), event("a"));

        assertFails(Code.VERSION_CONFLICT, () -> log().append("s", Expected.version(0), event("a"), event("b")));
        assertThat(log().append("s", Expected.any(), event("b"), event("a")))
                .isEqualTo(new Appended(new Version(1), log().head(), 1));
        assertThat(everything(log())).extracting(Event::id).containsExactly("a", "b");
    }

    @Test
    default void anIdStandsForOneContentWithinItsStream() {
        Function<String, NewEvent> paid =
                json -> NewEvent.of("Paid", Json.parse(json)).withId("a");
        log().append("s", Expected.any(), paid.apply("{\"x\":1,\"y\":2}"));

        assertThat(log().append(
                                "s",
                                Expected.any(),
                                paid.apply("{\"y\":2.0,\"x\":1}").withMetadata(Map.of("try", 2)))
                        .appended())
                .isZero();
        assertFails(
                Code.EVENT_ID_REUSED, () -> log().append("s", Expected.any(), event("new"), paid.apply("{\"x\":1}")));
        assertFails(Code.EVENT_ID_REUSED, () -> log().append("s", Expected.any(), event("a")));
        assertThat(log().append("t", Expected.any(), event("a")).appended()).isOne();
        assertThat(everything(log())).hasSize(2);
    }

    @Test
    default void aGeneratedIdCountsOnceToo() {
        log().append("s", Expected.any(), numbered(0, 2));
        String id = everything(log()).get(0).id();

        assertThat(UUID.fromString(id)).hasToString(id);
        assertThat(log().append("s", Expected.any(), NewEvent.of("Counted", 0).withId(id))
                        .appended())
                .isZero();
    }

    @Test
    default void anAppendToSeveralStreamsIsAllOrNothing() {
        Append first = Append.of("a", Expected.none(), event("1"));
        Append second = Append.of("b", Expected.none(), event("2"));
        assertFails(
                Code.VERSION_CONFLICT,
                () -> log().appendAll(List.of(first, Append.of("b", Expected.exists(), event("2")))));
        assertFails(
                Code.VERSION_CONFLICT,
                () -> log().appendAll(List.of(first, Append.of("a", Expected.none(), event("2")))));
        assertThat(log().head()).isEqualTo(Position.START);

        AppendedAll all = log().appendAll(List.of(first, second, Append.of("a", Expected.version(0), event("3"))));

        List<Event> events = everything(log());
        assertThat(events).extracting(e -> e.stream() + "@" + e.version()).containsExactly("a@0", "b@0", "a@1");
        assertThat(all.results())
                .isEqualTo(events.stream()
                        .map(e -> new Appended(e.version(), e.position(), 1))
                        .toList());
    }

    @Test
    default void asynchronousAppendsKeepTheirOrderAndFailAlone() {
        List<CompletableFuture<Appended>> stale = new ArrayList<>();
        List<CompletableFuture<Appended>> good = new ArrayList<>();
        for (int n = 0; n < 300; n++) {
            NewEvent event = NewEvent.of("Counted", n).withId("e" + n);
            good.add(log().appendAsync("s", n == 0 ? Expected.none() : Expected.version(n - 1), event));
            good.add(log().appendAsync("s", Expected.none(), event));
            stale.add(log().appendAsync("s", Expected.none(), event("stale")));
        }
        closeLogs();

        assertThat(stale).allMatch(CompletableFuture::isCompletedExceptionally);
        assertThat(good.stream().mapToInt(answer -> answer.join().appended()).sum())
                .isEqualTo(300);
        assertThat(numbers(everything(log()))).isEqualTo(range(0, 300));
    }

    @Test
    default void ofRacingWritersExactlyOneGetsEachVersionAndEachId() {
        List<Log> logs = List.of(log(), otherLog());
        var wins = new AtomicInteger();
        var written = new AtomicInteger();
        inThreads(6, thread -> {
                    Log log = logs.get(thread % 2);
                    for (int n = 0; n < 15; n++) {
                        written.addAndGet(log.append("ids", Expected.any(), event("e" + n))
                                .appended());
                        try {
                            log.append(
                                    "versions", n == 0 ? Expected.none() : Expected.version(n - 1), numbered(n, n + 1));
                            wins.incrementAndGet();
                        } catch (VersionConflictException lost) {
                            assertThat(lost.actual().orElseThrow().value()).isGreaterThanOrEqualTo(n);
                        }
                    }
                })
                .join();

        assertThat(wins).hasValue(15);
        assertThat(written).hasValue(15);
        assertThat(numbers(log().read("versions", Range.forward()).events())).isEqualTo(range(0, 15));
        assertThat(log().read("ids", Range.forward()).events()).hasSize(15);
    }

    @Test
    default void aClosedLogRefusesEveryCall() {
        EventLog log = log();
        closeLogs();

        assertFails(Code.CLOSED, () -> log.append("s", Expected.any(), event("a")));
        assertFails(Code.CLOSED, log::head);
        assertFails(Code.CLOSED, () -> log.last("s"));
        assertFails(Code.CLOSED, () -> log.readAll(Filter.ALL, Range.forward()));
    }
}
