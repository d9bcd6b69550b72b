package dev.millrace.acceptance.simulation;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.erasure.Erasure;
import dev.millrace.erasure.Erasures;
import dev.millrace.erasure.SiteStatus;
import dev.millrace.failure.Code;
import dev.millrace.json.Json;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.view.Part;
import dev.millrace.view.View;
import dev.millrace.view.ViewControl;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What purges and retention wait for, and the races behind their rules, each played out step by step. */
class PurgesTest {
    private static final Duration LONG_ENOUGH = Duration.ofSeconds(40);

    private final World world = new World(1);
    private final Erasures erasures = Visits.erasuresOf(world);
    private SimulatedMember first;

    @BeforeEach
    void startWithTwoPeople() {
        first = Visits.start(world);
        append("person-1", 1);
        append("person-2", 2);
        world.settle();
    }

    @Test
    void aViewKeyedByStreamForgetsAtOnceAndTheOthersAtThePurge() {
        Erasure receipt = erasures.eraseStream("person-1");
        append("person-1", 3);
        world.settle();
        assertThat(read(first, Visits.PEOPLE, "person-1")).containsExactly(3);
        assertThat(first.views().control("people").verify().differences()).isEmpty();
        assertThat(read(first, Visits.EVERYONE, "all")).containsExactly(1, 2, 3);
        assertThat(first.views().control("everyone").verify().differences()).isEmpty();
        assertThat(waitingFor(receipt)).singleElement().asString().contains("the next purge");

        world.skip(Duration.ofHours(1));
        world.runFor(LONG_ENOUGH);
        assertDone(receipt);
        assertThat(read(first, Visits.EVERYONE, "all")).containsExactly(2, 3);
        assertThat(first.views().control("prices").status().generation())
                .as("a view that cannot have taken the events")
                .isOne();
        assertFails(Code.WRONG_STATE, () -> first.views().control("everyone").rollback());
    }

    @Test
    void aThousandRequestsDuringAPurgeCauseOneMore() {
        first.views().control("everyone").pause(Part.BUILD);
        Erasure receipt = eraseNow("person-1");
        world.runFor(LONG_ENOUGH);
        assertThat(waitingFor(receipt)).singleElement().asString().contains("site main", "view everyone", "paused");
        Erasure last = receipt;
        for (int serial = 10; serial < 1_010; serial++) {
            append("person-" + serial, serial);
            last = eraseNow("person-" + serial);
            world.step();
        }
        first.views().control("everyone").resume(Part.BUILD);
        world.runFor(LONG_ENOUGH);

        assertDone(last);
        assertThat(first.views().control("everyone").status().generation()).isEqualTo(3);
        assertThat(Visits.stored(world)).containsExactly(2);
    }

    @Test
    void killedAtAnyCallAPurgeFinishesAfterTheRestart() {
        int fatal = 0;
        for (boolean wasKilled = true; wasKilled; fatal++) {
            var run = new World(fatal);
            SimulatedMember victim = Visits.start(run);
            run.log.append("person-1", Expected.any(), new Visits.Visited(1));
            run.log.append("person-2", Expected.any(), new Visits.Visited(2));
            run.runFor(Duration.ofSeconds(1));
            var writesLeft = new AtomicInteger(fatal);
            run.atCall = (member, call) -> {
                if (call.matches(
                                "after .*\\.(write|put|remove|drop|dropSnapshots|compact|destroy|delete|compareAndSet)")
                        && member.equals(victim)
                        && writesLeft.getAndDecrement() == 0) {
                    victim.kill();
                }
            };
            Erasures requests = Visits.erasuresOf(run);
            String id = requests.eraseStream("person-1").id();
            requests.purge();
            run.runUntil(() -> run.members.isEmpty() || isDone(run));
            wasKilled = run.members.isEmpty();
            if (wasKilled) {
                run.grid.lose(PartitionSet.ALL);
                Visits.start(run);
                run.runUntil(() -> isDone(run));
            }
            assertThat(requests.find(id).orElseThrow().state()).isEqualTo(Erasure.State.DONE);
            assertThat(Visits.stored(run)).as("killed at write %d", fatal).containsExactly(2);
            assertThat(run.logStore.readStream(new StreamId("person-1"), Version.FIRST, Direction.FORWARD, 9, 999))
                    .singleElement()
                    .matches(Event::erased);
        }
        assertThat(fatal).isGreaterThan(20);
    }

    @ParameterizedTest
    @ValueSource(strings = {"before DocumentTable.put", "before GridMap.put", "before DocumentTable.get"})
    void aMemberThatWakesAfterThePurgeBringsNothingBack(String call) {
        world.onceAt(
                first,
                call,
                () -> first.frozenDuring(() -> {
                    Visits.start(world);
                    world.agree();
                    Erasure receipt = eraseNow("person-1");
                    append("person-1", 4);
                    world.runFor(LONG_ENOUGH);
                    assertDone(receipt);
                }));
        append("person-1", 3);
        world.settle();
        world.agree();
        world.runFor(LONG_ENOUGH);

        assertThat(read(first, Visits.EVERYONE, "all")).containsExactly(2, 4);
        assertThat(Visits.stored(world)).containsExactlyInAnyOrder(2, 4);
    }

    @Test
    void aSiteThatIsAwayIsWaitedForAndClearsItselfIfItReturnsAfterBeingForgotten() {
        world.retention.addAll(Visits.RETENTION);
        World east = world.otherSite("east");
        SimulatedMember away = Visits.start(east);
        away.consume(ConsumerDefinition.of("audit", Filter.streams("price-"), event -> {}));
        world.settle();
        away.kill();
        IntStream.of(5, 6).forEach(serial -> append("price-1", serial));
        append("person-1", 3);
        Erasure receipt = eraseNow("person-1");
        world.runFor(LONG_ENOUGH);
        assertThat(waitingFor(receipt)).singleElement().asString().contains("site east", "forget");
        assertThat(world.log.events("price-1")).hasSize(2);

        erasures.forgetSite("east");
        world.runFor(LONG_ENOUGH);
        assertDone(receipt);
        assertThat(world.log.events("price-1")).hasSize(1);

        east.grid.lose(PartitionSet.ALL);
        SimulatedMember back = Visits.start(east);
        world.runFor(LONG_ENOUGH);
        assertThat(Visits.stored(east)).containsExactly(2);
        assertThat(back.reader(Visits.PRICES, world.log.head()).get("price-1")).contains(new Visits.Visited(6));
        back.consume(ConsumerDefinition.of("audit", Filter.streams("price-"), event -> {}));
        assertThatThrownBy(world::settle).rootCause().hasMessageContaining("consumer audit has not had");
    }

    @Test
    void aDocumentStoreThatIsRestoredToBeforeThePurgeClearsItself() {
        Runnable catalog = world.documents.snapshotOfCatalog();
        Runnable tables = world.documents.snapshotOfTables("");
        Erasure receipt = eraseNow("person-1");
        world.runFor(LONG_ENOUGH);
        assertDone(receipt);
        first.kill();
        catalog.run();
        tables.run();
        assertThat(Visits.stored(world)).contains(1);

        Visits.start(world);
        world.runFor(LONG_ENOUGH);
        assertThat(Visits.stored(world)).containsExactly(2);
    }

    @Test
    void aHoldLosesItsMessageAndItsTagWhileItsConsumerIsStoppedAndTheConsumerHearsLater() {
        List<Object> heard = new ArrayList<>();
        ConsumerDefinition mailer = ConsumerDefinition.of("mailer")
                .on(Visits.Visited.class, visit -> {
                    if (visit.serial() > 2 && visit.serial() < 5) {
                        throw new IllegalStateException("no mailbox for ada");
                    }
                    heard.add(visit.serial());
                })
                .keyByTag("guest:")
                .onErasure(erasure -> heard.add(erasure.streams()));
        world.log.append(
                "person-3", Expected.any(), NewEvent.of(new Visits.Visited(3)).withTags("guest:ada"));
        world.log.append(
                "person-4",
                Expected.any(),
                NewEvent.of(new Visits.Visited(4)).withTags("about:ada"),
                new Visits.Visited(5));
        try (EventConsumer running = first.consume(mailer)) {
            world.settle();
            assertThat(running.problems(9))
                    .hasSize(2)
                    .allMatch(problem -> problem.message().contains("ada"));
        }
        erasures.eraseTag("guest:ada");
        Erasure receipt = erasures.eraseTag("about:ada");
        erasures.purge();
        world.runFor(LONG_ENOUGH);
        assertDone(receipt);
        assertThat(first.consumers().control("mailer").problems(9))
                .singleElement()
                .asString()
                .doesNotContain("ada");

        first.consume(mailer);
        world.settle();
        assertThat(heard)
                .containsExactlyInAnyOrder(1, 2, 5, Map.of("person-3", List.of(0L)), Map.of("person-4", List.of(0L)));
    }

    @Test
    void retentionWaitsForAPausedViewAndARollbackBelowTheFloorIsARebuild() {
        world.retention.addAll(Visits.RETENTION);
        ViewControl prices = first.views().control("prices");
        prices.rebuild();
        world.settle();
        prices.pause(Part.SEARCH);
        IntStream.of(5, 6, 7).forEach(serial -> append("price-1", serial));
        world.runFor(LONG_ENOUGH);
        assertThat(world.log.events("price-1")).hasSize(3);
        assertThat(erasures.sites().get(0).holdsBack())
                .extracting(SiteStatus.Need::by)
                .contains("version 1 of view prices");

        prices.resume(Part.SEARCH);
        world.runFor(LONG_ENOUGH);
        assertThat(world.log.events("price-1")).hasSize(1);
        prices.rollback();
        world.runFor(LONG_ENOUGH);
        assertThat(prices.status().generation()).isEqualTo(3);
        assertThat(first.reader(Visits.PRICES, world.log.head())
                        .getVersioned("price-1")
                        .orElseThrow()
                        .revision()
                        .value())
                .isEqualTo(3);
    }

    @Test
    void aPartialViewKeepsWhatHasExpiredUntilAPurgeAndVerifySaysSo() {
        world.retention.addAll(Visits.RETENTION);
        IntStream.of(5, 6).forEach(serial -> append("metric-1", serial));
        world.runFor(LONG_ENOUGH);
        Position quiet = world.log.head();
        world.runFor(LONG_ENOUGH);
        assertThat(world.log.head())
                .as("the head of a log with nothing left to delete")
                .isEqualTo(quiet);
        assertThat(read(first, Visits.METRICS, "metric-1")).containsExactly(5, 6);
        assertThat(first.views().control("metrics").verify())
                .extracting("unchecked", "found")
                .containsExactly(1L, 0L);
        assertFails(
                        Code.INVALID_CONFIGURATION,
                        () -> first.views()
                                .apply(View.of("whole", Json.class)
                                        .streams("metric-")
                                        .latest()))
                .contains("history: partial");

        eraseNow("person-1");
        erasures.eraseTag("guest:ada");
        erasures.purge();
        world.runFor(LONG_ENOUGH);
        assertThat(read(first, Visits.METRICS, "metric-1"))
                .as("after erasures that cannot concern it")
                .containsExactly(5, 6);

        List<Erasure> heard = new ArrayList<>();
        first.consume(ConsumerDefinition.of("mirror", Filter.streams("metric-"), event -> {})
                .onErasure(heard::add));
        assertThat(eraseNow("metric-1").events()).isZero();
        world.runFor(LONG_ENOUGH);
        assertThat(heard)
                .flatExtracting(Erasure::alsoExpired)
                .extracting(Erasure.Expired::stream)
                .containsExactly("metric-1");
        assertThat(read(first, Visits.METRICS, "metric-1")).isEmpty();
    }

    private static boolean isDone(World run) {
        return run.log.reader().notices().pendingSince() == null;
    }

    private void append(String stream, int serial) {
        world.log.append(stream, Expected.any(), new Visits.Visited(serial));
    }

    private Erasure eraseNow(String stream) {
        Erasure receipt = erasures.eraseStream(stream);
        erasures.purge();
        return receipt;
    }

    private List<Integer> read(SimulatedMember member, View<Visits.Seen> view, String key) {
        return Visits.serials(member, view, key, world.log.head());
    }

    private List<String> waitingFor(Erasure receipt) {
        return erasures.find(receipt.id()).orElseThrow().waitingFor();
    }

    private void assertDone(Erasure receipt) {
        assertThat(waitingFor(receipt)).isEmpty();
    }
}
