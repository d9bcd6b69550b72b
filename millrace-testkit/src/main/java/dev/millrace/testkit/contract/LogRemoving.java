package dev.millrace.testkit.contract;

import static dev.millrace.testkit.contract.LogFixture.assertFails;
import static dev.millrace.testkit.contract.LogFixture.event;
import static dev.millrace.testkit.contract.LogFixture.everything;
import static dev.millrace.testkit.contract.LogFixture.numbered;
import static dev.millrace.testkit.contract.LogFixture.tagged;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.backend.Deployment;
import dev.millrace.document.Catalog;
import dev.millrace.erasure.Erasure;
import dev.millrace.erasure.Erasures;
import dev.millrace.erasure.Retention;
import dev.millrace.failure.Code;
import dev.millrace.internal.event.Blank;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.log.EventLog;
import dev.millrace.internal.removal.ErasureRequests;
import dev.millrace.internal.removal.LogErasures;
import dev.millrace.internal.removal.Remover;
import dev.millrace.internal.removal.RetentionRule;
import dev.millrace.json.Json;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.Criteria;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.StreamId;
import dev.millrace.log.Subscription;
import dev.millrace.log.Version;
import dev.millrace.spi.log.Clause;
import dev.millrace.spi.log.Removal;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;

/** Erasing and deleting events. */
interface LogRemoving extends LogFixture {

    @Test
    default void anErasureHidesItsEventsFromEveryReadOfEveryProcessAtOnce() {
        EventLog other = otherLog();
        other.append("a", Expected.none(), event("1").withTags("eve").withMetadata(Map.of("by", "eve")), event("2"));
        other.append("b", Expected.none(), event("3").withTags("eve"));
        Position read = other.query(Criteria.tag("eve")).head();

        assertThat(erasures().eraseTag("eve").streams()).isEqualTo(Map.of("a", List.of(0L), "b", List.of(0L)));

        assertThat(other.events("a").map(Event::erased)).containsExactly(true, false);
        assertThat(Json.of(everything(other)).toString()).doesNotContain("eve");
        assertThat(everything(other)).extracting(Event::id).containsExactly("1", "2", "3");
        assertThat(other.query(Criteria.tag("eve").or(Criteria.ofTypes("Noted")))
                        .events())
                .extracting(Event::id)
                .containsExactly("2");
        assertFails(
                Code.CONDITION_FAILED,
                () -> other.appendIf(AppendCondition.noMatch(Criteria.tag("bob"), read), "c", event("4")));
        assertThat(other.appendIf(
                                AppendCondition.noMatch(Criteria.tag("eve")),
                                "c",
                                event("4").withTags("eve"))
                        .appended())
                .isOne();
        assertThat(other.event("c", Version.FIRST).orElseThrow().erased()).isFalse();
    }

    @Test
    default void aConditionalAppendNoticesAnErasureThatItsProcessHasNotHeardOf() {
        EventLog other = otherLog();
        Position read = other.append("a", Expected.none(), event("1")).position();
        erasures().eraseStream("a");
        assertFails(
                Code.CONDITION_FAILED,
                () -> other.appendIf(AppendCondition.noMatch(Criteria.tag("x"), read), "c", event("2")));
    }

    @Test
    default void aPurgeLeavesOnlyWhatKeepsVersionsAndRepeats() {
        log().append(
                        "a",
                        Expected.none(),
                        event("1").withTags("eve", "$command:7"),
                        NewEvent.of("Large", "x".repeat(300_000)));
        store().saveSnapshot("a", new byte[] {1}, 0);
        Erasure receipt = erasures().eraseStream("a");
        store().saveSnapshot("late", new byte[] {1}, 0);
        assertThat(store().readSnapshot("late")).isEmpty();
        assertThat(log().append("a", Expected.none(), NewEvent.of("Other", 0).withId("1"))
                        .appended())
                .isZero();

        erasures().purge();
        remove(List.of(), NOW);
        closeLogs();

        assertThat(erasures().find(receipt.id()).orElseThrow().state()).isEqualTo(Erasure.State.DONE);
        assertThat(store().readStream(new StreamId("a"), Version.FIRST, Direction.FORWARD, 9, 9_000))
                .hasSize(2)
                .allMatch(event -> event.erased() && event.size() < 20);
        assertThat(store().find(List.of(new Clause(List.of("eve"), Set.of(), Position.START)), 9, 9_000)
                        .events())
                .isEmpty();
        assertThat(store().readSnapshot("a")).isEmpty();
        assertThat(log().query(Criteria.tag("$command:7")).events()).hasSize(1);
        assertThat(log().append("a", Expected.none(), event("1").withTags("eve"))
                        .appended())
                .isZero();
        assertThat(log().append("a", Expected.version(1), event("2")).version()).isEqualTo(new Version(2));
    }

    @Test
    default void retentionByCountDeletesWhileVersionsAndPositionsGoOn() {
        EventLog idle = otherLog();
        Position first = idle.append("p-1", Expected.none(), event("0").withTags("price:1"))
                .position();
        log().append("kept", Expected.none(), tagged("Other", "user:1"));
        log().append("p-1", Expected.any(), numbered(1, 300));
        assertThat(log().query(Criteria.ofTypes("Counted"), Position.START, 4_000)
                        .events())
                .hasSize(299);

        remove(RetentionRule.of(Retention.maxCount("p-", 2)), NOW);

        assertThat(idle.events("p-1").map(event -> event.version().value())).containsExactly(298L, 299L);
        assertThat(idle.read("p-1", Range.backward()).events()).hasSize(2);
        assertThat(idle.event("p-1", Version.FIRST)).isEmpty();
        assertThat(everything(idle)).hasSize(3);
        assertThat(idle.readAll(Filter.ALL, Range.forward(first)).events()).hasSize(3);
        assertThat(store().find(
                                List.of(
                                        new Clause(List.of("price:1"), Set.of(), Position.START),
                                        new Clause(List.of(Clause.tagOfType("Counted")), Set.of(), Position.START)),
                                99,
                                9_000)
                        .events())
                .hasSizeLessThanOrEqualTo(2);
        assertFails(Code.HISTORY_EXPIRED, () -> idle.subscribe(first, Filter.ALL));
        assertFails(Code.HISTORY_EXPIRED, () -> idle.query(Criteria.tag("price:1")));
        assertFails(
                Code.HISTORY_EXPIRED,
                () -> idle.appendIf(AppendCondition.noMatch(Criteria.ofTypes("Noted")), "c", event("1")));
        assertThat(idle.appendIf(AppendCondition.noMatch(Criteria.tag("user:2"), first), "c", event("1"))
                        .appended())
                .isOne();
        try (Subscription others = idle.subscribe(first, Filter.streams("kept"))) {
            assertThat(others.poll(PATIENCE)).hasSize(1);
        }
        closeLogs();
        assertFails(Code.VERSION_CONFLICT, () -> log().append("p-1", Expected.none(), event("x")));
        assertThat(log().append("p-1", Expected.version(299), event("x")).version())
                .isEqualTo(new Version(300));
    }

    @Test
    default void retentionByAgeKeepsEachStreamsLastEventBlank() {
        log().append("m-1", Expected.none(), numbered(0, 3));
        List<RetentionRule> week = RetentionRule.of(Retention.maxAge("m-", Duration.ofDays(7)));
        remove(week, NOW.plus(Duration.ofDays(6)));
        assertThat(log().events("m-1")).hasSize(3);

        remove(week, NOW.plus(Duration.ofDays(8)));
        assertThat(log().events("m-1"))
                .singleElement()
                .matches(event -> event.erased() && event.version().value() == 2);

        log().append("m-1", Expected.version(2), numbered(3, 4));
        remove(week, NOW.plus(Duration.ofDays(8)));
        assertThat(log().events("m-1").map(event -> event.version().value())).containsExactly(3L);
    }

    @Test
    default void aRemovalUnderAnOldFenceChangesNothing() {
        log().append("p-1", Expected.none(), numbered(0, 3));
        remove(RetentionRule.of(Retention.maxCount("p-", 2)), NOW);
        Position fence = log().reader().notices().floorsPosition();
        log().append("p-1", Expected.any(), numbered(3, 4));
        remove(RetentionRule.of(Retention.maxCount("p-", 2)), NOW);

        assertThat(store().remove(
                                fence,
                                List.of(Removal.deleting(
                                        log().event("p-1", new Version(2)).orElseThrow()))))
                .isFalse();
        assertThat(log().events("p-1")).hasSize(2);
    }

    @Test
    default void restoredEventsKeepTheirVersions() {
        log().append("a", Expected.none(), event("1"));
        Event original = log().last("a").orElseThrow();
        LongFunction<Event> copy = version -> new Event(
                new StreamId("b"),
                new Version(version),
                Position.END,
                "id" + version,
                "T",
                Instant.EPOCH,
                Instant.EPOCH,
                original.payload(),
                Json.EMPTY_OBJECT);
        for (int run = 0; run < 2; run++) {
            log().restore(List.of(copy.apply(7)));
            log().restore(List.of(Blank.ERASED.applyTo(copy.apply(9)), copy.apply(20)));
        }
        closeLogs();
        assertThat(log().events("b")
                        .map(event -> event.version() + " " + event.erased() + " "
                                + event.recordedAt().getEpochSecond()))
                .containsExactly("7 false 0", "9 true 0", "20 false 0");
        assertThat(log().append("b", Expected.version(20), event("x")).appended())
                .isOne();
    }

    @Test
    default void recordsAreSharedAndChangedByCompareAndSet() {
        Catalog records = store().records();
        assertThat(records.compareAndSet("a/1", Catalog.ABSENT, Json.of("x".repeat(150_000))))
                .isTrue();
        assertThat(records.compareAndSet("a/1", Catalog.ABSENT, Json.of(0))).isFalse();
        assertThat(records.compareAndSet("a/1", 1, Json.of(2))).isTrue();
        records.compareAndSet("b", Catalog.ABSENT, Json.of(3));
        assertThat(otherLog().store().records().list("a/"))
                .isEqualTo(Map.of("a/1", new Catalog.Stamped(2, Json.of(2))));
        records.delete("a/1");
        assertThat(records.list("")).containsOnlyKeys("b");
    }

    @Test
    default void millracesOwnStreamsAreNoUsers() {
        log().append("$erasures", Expected.none(), event("1"));
        erasures().eraseStream("unknown");
        assertThat(everything(log())).extracting(Event::id).containsExactly("1");
        assertThat(log().query(Criteria.ALL).events()).hasSize(1);
        assertFails(Code.INVALID_INPUT, () -> log().append(SystemStreams.ERASURES.value(), Expected.any(), event("2")));
        assertFails(Code.INVALID_INPUT, () -> log().last(SystemStreams.ERASURES.value()));
    }

    private Erasures erasures() {
        return new LogErasures(
                log(), new ErasureRequests(log(), stream -> {}), Duration.ofDays(1), Optional::empty, () -> {});
    }

    /** Does all that is due at a time. */
    private void remove(List<RetentionRule> rules, Instant now) {
        var remover = new Remover(
                log(),
                () -> rules,
                Duration.ofDays(1),
                () -> {},
                () -> now,
                new Deployment("test", "main", Path.of("unused"), () -> now, new SimpleMeterRegistry()));
        for (int step = 0; step < 5; step++) {
            remover.step();
        }
    }
}
