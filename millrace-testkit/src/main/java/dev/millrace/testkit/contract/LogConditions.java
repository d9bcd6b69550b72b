package dev.millrace.testkit.contract;

import static dev.millrace.testkit.contract.LogFixture.assertFails;
import static dev.millrace.testkit.contract.LogFixture.event;
import static dev.millrace.testkit.contract.LogFixture.everything;
import static dev.millrace.testkit.contract.LogFixture.inThreads;
import static dev.millrace.testkit.contract.LogFixture.tagged;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.failure.Code;
import dev.millrace.log.Append;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.Appended;
import dev.millrace.log.AppendedAll;
import dev.millrace.log.ConditionFailedException;
import dev.millrace.log.Criteria;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Log;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.spi.log.Batch;
import dev.millrace.spi.log.Clause;
import dev.millrace.spi.log.EventCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The part of {@link LogContract} on conditional appends. */
interface LogConditions extends LogFixture {

    @Test
    default void aConditionFailsExactlyIfAMatchFollowsItsPosition() {
        var random = new Random(7);
        List<Event> all = new ArrayList<>();
        int refused = 0;
        for (int n = 0; n < 80; n++) {
            Criteria query = RandomCriteria.query(random);
            int seen = Math.max(0, all.size() - random.nextInt(4));
            var condition = AppendCondition.noMatch(
                    query, seen == 0 ? Position.START : all.get(seen - 1).position());
            NewEvent event = RandomCriteria.event(random).withTime(NOW.minusSeconds(n));
            if (all.subList(seen, all.size()).stream().anyMatch(later -> RandomCriteria.matches(query, later))) {
                assertFails(Code.CONDITION_FAILED, () -> log().appendIf(condition, "s", event));
                refused++;
            } else {
                log().appendIf(condition, "s", event);
                all.add(log().last("s").orElseThrow());
            }
        }
        assertThat(everything(log())).isEqualTo(all).hasSizeGreaterThan(20);
        assertThat(refused).isGreaterThan(10);
    }

    /** The engine checks some conditions ahead, so this asks the store itself. */
    @Test
    default void theStoreChecksEveryKindOfClause() {
        Position before =
                log().append("s", Expected.any(), tagged("Old", "a", "b")).position();
        log().append(
                        "str\u00e9am",
                        Expected.any(),
                        tagged("N\u00e9w", "a"),
                        tagged("Timed", "b").withTime(NOW.minusSeconds(1)));

        assertThat(List.of(
                        new Clause(List.of("a"), Set.of(), before),
                        new Clause(List.of("b", "a"), Set.of("Old"), Position.START),
                        new Clause(List.of(), Set.of("N\u00e9w"), before),
                        new Clause(List.of(), Set.of("Timed", "Other"), before),
                        new Clause(List.of(), Set.of(), before),
                        new Clause(
                                List.of("c"),
                                Set.of(),
                                new Position(log().head().major() + 1, 0))))
                .noneMatch(this::isAdmitted);
        assertThat(List.of(
                        new Clause(List.of(), Set.of(), log().head()),
                        new Clause(List.of("a", "b"), Set.of(), before),
                        new Clause(List.of("a"), Set.of("Timed", "Old"), before),
                        new Clause(List.of(), Set.of("Old"), before),
                        new Clause(List.of("c"), Set.of(), Position.START)))
                .allMatch(this::isAdmitted);
    }

    @Test
    default void ofManyClaimsOfOneNameOneWins() {
        List<Log> processes = List.of(log(), otherLog(), otherLog(), otherLog());
        for (int round = 0; round < 6; round++) {
            String name = "name:" + round;
            String type = "Claimed" + round;
            var unclaimed = AppendCondition.noMatch(round % 2 == 0 ? Criteria.tag(name) : Criteria.ofTypes(type));
            var start = new Phaser(32);
            var winners = new AtomicInteger();
            inThreads(32, n -> {
                        start.arriveAndAwaitAdvance();
                        try {
                            processes.get(n % 4).appendIf(unclaimed, name + "-" + n, tagged(type, name));
                            winners.incrementAndGet();
                        } catch (ConditionFailedException lost) {
                            assertThat(lost.getMessage()).contains(type);
                        }
                    })
                    .join();
            assertThat(winners).hasValue(1);
            assertThat(log().query(Criteria.tag(name)).events()).hasSize(1);
        }
    }

    @Test
    default void writersWithDisjointTagsNeverConflict() {
        List<Log> processes = List.of(log(), otherLog());
        inThreads(8, n -> {
                    Log log = processes.get(n % 2);
                    Criteria own = Criteria.tag("all", "writer:" + n);
                    for (int i = 0; i < 10; i++) {
                        log.appendIf(
                                AppendCondition.noMatch(own, log.query(own).head()),
                                "s" + n,
                                tagged("T", "all", "writer:" + n));
                    }
                })
                .join();

        assertThat(log().query(Criteria.tag("all")).events()).hasSize(80);
    }

    @Test
    default void aConditionSeesEarlierAppendsOfItsOwnCommit() {
        List<CompletableFuture<AppendedAll>> claims = IntStream.range(0, 200)
                .mapToObj(n -> log().appendAllAsync(
                                List.of(Append.of("s" + n, Expected.any(), tagged("Claimed", "name:" + n / 2))),
                                List.of(AppendCondition.noMatch(Criteria.tag("name:" + n / 2)))))
                .toList();

        assertThat(claims.stream()
                        .map(claim -> claim.handle((won, lost) -> lost == null).join()))
                .isEqualTo(IntStream.range(0, 200).mapToObj(n -> n % 2 == 0).toList());
    }

    @Test
    default void aRepeatSucceedsWhateverItsConditionSays() {
        var unclaimed = AppendCondition.noMatch(Criteria.tag("a"));
        NewEvent claim = tagged("Claimed", "a").withId("1");
        Appended first = log().appendIf(unclaimed, "s", claim);

        assertThat(otherLog().appendIf(unclaimed, "s", claim))
                .isEqualTo(new Appended(first.version(), first.position(), 0));
        assertFails(Code.CONDITION_FAILED, () -> log().appendIf(unclaimed, "s", claim, event("2")));
        assertFails(Code.EVENT_ID_REUSED, () -> log().append("s", Expected.any(), claim.withTags("b")));
    }

    @Test
    default void aStreamThatIsOnlyReadCanBeGuarded() {
        log().appendIf(AppendCondition.stream("read", Expected.none()), "s", event("1"));
        otherLog().append("read", Expected.none(), event("2"));

        assertFails(
                Code.VERSION_CONFLICT,
                () -> log().appendIf(AppendCondition.stream("read", Expected.none()), "s", event("3")));
        log().appendIf(AppendCondition.stream("read", Expected.version(0)), "s", event("4"));
        assertThat(everything(log())).extracting(Event::id).containsExactly("1", "2", "4");
    }

    @Test
    default void aConditionAfterAPositionThatTheLogLacksIsRefused() {
        Position head = log().append("s", Expected.any(), event("1")).position();

        for (Criteria query : List.of(Criteria.tag("a"), Criteria.ofTypes("T"), Criteria.ALL)) {
            for (Position after : List.of(new Position(head.major() + 1, 0), head.next())) {
                assertFails(
                        Code.UNKNOWN_POSITION,
                        () -> log().appendIf(AppendCondition.noMatch(query, after), "s", event("2")));
            }
        }
    }

    private boolean isAdmitted(Clause clause) {
        var stream = new StreamId("probe");
        String id = UUID.randomUUID().toString();
        var entry =
                new Batch.Entry(0, 1, id, true, "Probe", Set.of(), EventCodec.encode(stream, id, tagged("Probe"), NOW));
        return store().write(new Batch(
                        List.of(new Batch.Guard(stream, Batch.NO_VERSION, Long.MAX_VALUE)),
                        List.of(entry),
                        List.of(clause)))
                .isPresent();
    }
}
