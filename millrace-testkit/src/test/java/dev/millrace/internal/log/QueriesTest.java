package dev.millrace.internal.log;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.failure.Code;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.json.Mapping;
import dev.millrace.log.Append;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.Appended;
import dev.millrace.log.Criteria;
import dev.millrace.log.Events;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class QueriesTest {

    record Received(int cents) {}

    @AutoClose
    private final CountedLog stored = new CountedLog();

    private final EventLog log = stored.log;

    @Test
    void aRareTagOrTypeCostsTheSameInALogTenTimesAsLong() {
        List<Criteria> queries = List.of(Criteria.tag("rare"), Criteria.tag("all", "rare"), Criteria.ofTypes("Rare"));
        stored.fill("s", 10, NewEvent.of("Rare", 0).withTags("all", "rare"));
        for (int others : List.of(2_000, 18_000)) {
            stored.fill("s", others, NewEvent.of("Other", 0).withTags("all"));
            queries.forEach(log::query);

            assertThat(queries)
                    .allSatisfy(query ->
                            assertThat(stored.readBy(() -> log.query(query))).isEqualTo(10));
        }
    }

    @Test
    void aConditionThatTakesLongHoldsUpNoOtherAppend() {
        stored.fill("s", 200_000, NewEvent.of("Other", 0).withTags("busy"));
        stored.fill("s", 1, NewEvent.of("Last", 0).withTags("busy"));
        var steps = new AtomicInteger();
        var other = new CompletableFuture<Appended>();
        stored.beforeFind = () -> {
            if (steps.incrementAndGet() == 6) {
                other.complete(log.appendAsync("t", Expected.any(), new Received(1))
                        .orTimeout(1, TimeUnit.MINUTES)
                        .join());
            }
        };

        Appended slow = log.appendIf(
                AppendCondition.noMatch(Criteria.of(IntStream.range(0, 1_000)
                        .mapToObj(n -> new Criteria.Item(Set.of("Z" + n), Set.of("busy")))
                        .toList())),
                "t",
                new Received(2));

        assertThat(slow.version()).isEqualTo(other.getNow(slow).version().next());
        assertThat(steps).hasValueLessThan(30);
        assertFails(
                Code.CONDITION_FAILED,
                () -> log.appendIf(AppendCondition.noMatch(Criteria.tag("busy").types("Last")), "t", new Received(3)));
    }

    @Test
    void anEventIsFoundAndRuledOutUnderItsPresentName() {
        log.append(
                "order-1", Expected.any(), NewEvent.of("Paid", new Received(1)).withTags("a"));
        log.append(
                "wage-1", Expected.any(), NewEvent.of("Paid", new Received(2)).withTags("a", "b"));
        EventLog renamed =
                stored.open(new EventMapping(Events.of().alias("Paid", Received.class, "order-"), Mapping.DEFAULT));

        assertThat(renamed.query(Criteria.tag("a").types(Received.class)).events())
                .extracting(event -> event.data(Received.class))
                .containsExactly(new Received(1));
        assertFails(
                Code.CONDITION_FAILED,
                () -> renamed.appendIf(
                        AppendCondition.noMatch(Criteria.ofTypes(Received.class)), "s", new Received(3)));
        assertThat(renamed.appendIf(
                                AppendCondition.noMatch(Criteria.tag("b").types(Received.class)), "s", new Received(4))
                        .appended())
                .isOne();
    }

    @Test
    void aDecisionOnEventsThatWereLostIsRefused() {
        log.append("s", Expected.any(), new Received(1));
        Runnable failOver = stored.memory.snapshot();
        log.append("s", Expected.any(), NewEvent.of("Opened", 0).withTags("a"));
        Position read = log.query(Criteria.tag("a")).head();
        failOver.run();
        log.append("s", Expected.any(), new Received(2));

        assertFails(
                Code.UNKNOWN_POSITION,
                () -> log.appendIf(AppendCondition.noMatch(Criteria.tag("a"), read), "s", new Received(3)));
    }

    @Test
    void badTagsAndQueriesAreRefusedWithTheirCure() {
        NewEvent event = NewEvent.of("T", 0);

        assertFails(Code.INVALID_INPUT, () -> event.withTags("")).contains("tag");
        assertFails(Code.INVALID_INPUT, () -> event.withTags("a", null)).contains("null");
        assertFails(
                        Code.TOO_LARGE,
                        () -> event.withTags(
                                IntStream.range(0, 33).mapToObj(n -> "t" + n).toList()))
                .contains("32");
        assertFails(Code.INVALID_INPUT, () -> Criteria.of(List.of())).contains("Criteria.ALL");
        assertFails(Code.INVALID_INPUT, () -> Criteria.tag("a").types("A").types("B"))
                .contains("one call");
        assertFails(
                        Code.TOO_LARGE,
                        () -> log.appendAll(
                                List.of(Append.of("s", Expected.any(), event)),
                                Collections.nCopies(1_001, AppendCondition.noMatch(Criteria.tag("a")))))
                .contains("1,000");
    }
}
