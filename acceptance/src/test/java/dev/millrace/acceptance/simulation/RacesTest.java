package dev.millrace.acceptance.simulation;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.acceptance.simulation.Ledger.Closed;
import dev.millrace.acceptance.simulation.Ledger.Deposited;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.failure.Code;
import dev.millrace.log.Position;
import dev.millrace.testsupport.MemoryGrid;
import dev.millrace.view.Part;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The races that the engine's rules exist for, each played out step by step. */
class RacesTest {
    private static final String KEY = "account-1";

    private final World world = new World(1);
    private final Ledger ledger = new Ledger(world.log);
    private final Checks checks = new Checks(world, ledger);
    private SimulatedMember first;

    @BeforeEach
    void startWithOneDocument() {
        first = world.start(Ledger.view(1));
        ledger.append(KEY, new Deposited(1));
        world.settle();
    }

    @ParameterizedTest
    @ValueSource(strings = {"before DocumentTable.put", "before GridMap.put", "before SearchIndex.writeWithHistory"})
    void aFrozenMemberThatWakesAnHourLaterBringsNoDeletedDocumentBack(String call) {
        world.onceAt(
                first,
                call,
                () -> first.frozenDuring(() -> {
                    world.start(Ledger.view(1));
                    ledger.append(KEY, new Closed());
                    world.settle();
                    world.runFor(Duration.ofHours(1));
                }));
        ledger.append(KEY, new Deposited(2));
        world.settle();
        world.settle();

        assertThat(first.reader(world.log.head()).get(KEY)).isEmpty();
        checks.assertSettled();
    }

    @Test
    void theGridGetsADocumentWhoseWriterDiedAfterStoringIt() {
        world.onceAt(first, "after DocumentTable.put", first::kill);
        ledger.append(KEY, new Deposited(2));
        world.settle();
        SimulatedMember second = world.start(Ledger.view(1));
        world.settle();

        assertThat(second.reader(world.log.head()).get(KEY)).contains(new Ledger.Account(3, 1));
    }

    @Test
    void aGridThatWasApartFromTheMemberThatMovedTheCheckpointCatchesUp() {
        first.frozenDuring(() -> {
            SimulatedMember beyondTheSplit = world.start(Ledger.view(1));
            beyondTheSplit.useGrid(new MemoryGrid());
            ledger.append(KEY, new Deposited(2));
            world.settle();
            beyondTheSplit.kill();
        });
        ledger.append("account-2", new Deposited(4));
        world.settle();

        checks.assertSettled();
    }

    @Test
    void aBatchFromTheOtherSideOfASplitDoesNotVouchForWhatThisSideMissed() {
        first.frozenDuring(() -> {
            SimulatedMember joining = world.start(Ledger.view(1));
            joining.useGrid(new MemoryGrid());
            ledger.append(KEY, new Deposited(2));
            world.settle();
            world.onceAt(joining, "before GridMap.change", () -> joining.useGrid(world.grid));
            ledger.append("account-2", new Deposited(4));
            world.settle();
        });
        world.settle();

        checks.assertSettled();
    }

    @Test
    void aPartitionThatIsLostWhileItLoadsIsLoadedAgain() {
        PartitionSet partition = PartitionSet.of(Partitions.of(KEY));
        world.grid.lose(partition);
        world.onceAt(
                first,
                "after GridMap.put",
                () -> first.frozenDuring(() -> {
                    world.grid.lose(partition);
                    SimulatedMember second = world.start(Ledger.view(1));
                    world.onceAt(second, "before DocumentTable.scan", second::kill);
                    world.runUntil(() -> !world.members.contains(second));
                }));
        world.settle();
        world.settle();

        checks.assertSettled();
    }

    @Test
    void readsGoPastAPartitionThatIsStillLoading() {
        world.grid.lose(PartitionSet.of(Partitions.of(KEY)));
        var wasLoading = new AtomicBoolean();
        world.onceAt(first, "before DocumentTable.scan", () -> {
            checks.assertKeyIsRight(first, KEY, world.log.head());
            checks.assertQueryIsComplete(first, world.log.head());
            checks.assertSqlIsComplete(first, world.log.head());
            wasLoading.set(true);
        });
        world.settle();

        assertThat(wasLoading).isTrue();
        checks.assertSettled();
    }

    @Test
    void aLateWriteOfACancelledBuildDoesNotReachTheNextBuild() {
        world.onceAt(
                first,
                "before DocumentTable.put",
                () -> first.frozenDuring(() -> {
                    SimulatedMember second = world.start(Ledger.view(1));
                    second.control().cancel();
                    second.views().apply(Ledger.view(3));
                }));
        int cancelled = first.views().apply(Ledger.view(2)).building().generation();
        world.settle();
        world.settle();

        assertThat(first.control().status().generation()).isGreaterThan(cancelled);
        assertThat(first.reader(world.log.head()).get(KEY)).contains(new Ledger.Account(1, 3));
    }

    @Test
    void aCancelThatWinsTheRaceWithTheSwitchLeavesTheLiveGenerationWhole() {
        world.onceAt(first, "after SearchIndex.refresh", () -> first.control().cancel());
        first.views().apply(Ledger.view(2));
        world.runFor(Duration.ofMinutes(1));

        assertThat(first.control().status().generation()).isEqualTo(1);
        checks.assertSettled();
    }

    @Test
    void aCancelThatLosesTheRaceWithTheSwitchIsRefused() {
        SimulatedMember second = world.start(Ledger.view(1), Ledger.view(2));
        first.views().apply(Ledger.view(2));
        world.onceAt(first, "before Catalog.compareAndSet", () -> first.frozenDuring(world::settle));

        assertFails(Code.WRONG_STATE, () -> first.control().cancel()).contains("no build");
        world.runFor(Duration.ofMinutes(1));
        assertThat(second.control().status().version()).isEqualTo(2);
        checks.assertSettled();
    }

    @Test
    void aReaderNeverGoesBackInTimeAcrossASwitch() {
        first.views().apply(Ledger.view(2).manualSwitch());
        world.settle();
        first.control().pause(Part.BUILD);
        Position written = ledger.append(KEY, new Deposited(2));
        world.runFor(Duration.ofMillis(100));
        assertThat(first.reader(written).get(KEY)).contains(new Ledger.Account(3, 1));

        assertThat(first.control().switchOver().version()).isEqualTo(2);

        assertFails(Code.NOT_CAUGHT_UP, () -> first.reader(Position.START).get(KEY));
        assertFails(Code.NOT_CAUGHT_UP, () -> first.reader(Position.START).search(""));
        world.settle();
        assertThat(first.reader(Position.START).get(KEY)).contains(new Ledger.Account(3, 2));
    }

    @Test
    void aBuildsPauseEndsWithTheBuild() {
        first.control().rebuild();
        world.settle();
        first.control().reindex();
        first.control().pause(Part.BUILD);

        assertThat(first.control().cancel().paused()).isEmpty();
        first.control().rollback();
        world.settle();

        assertThat(first.control().status().generation()).isOne();
    }

    @Test
    void whileTheLogIsDownTheLagIsUnknown() {
        first.control().pause(Part.GRID);
        ledger.append(KEY, new Deposited(2));
        world.atCall = (member, call) -> {
            if (call.contains("LogReader")) {
                throw SimulatedMember.unavailable();
            }
        };

        assertThat(first.control().status().lag()).hasAllNullFieldsOrProperties();
    }

    @Test
    void aWaitingSearchIsAnsweredBeforeTheIndexSavesItsCheckpointAndTheStatusAgrees() {
        Position written = ledger.append(KEY, new Deposited(2));
        assertFails(Code.NOT_CAUGHT_UP, () -> first.reader(written).search(""));
        var isAnswered = new AtomicBoolean();
        world.onceAt(
                first,
                "after SearchIndex.writeWithHistory",
                () -> world.onceAt(first, "before Catalog.compareAndSet", () -> {
                    checks.assertSearchIsComplete(first, written);
                    assertThat(first.control().status().lag().search()).isZero();
                    isAnswered.set(true);
                }));

        world.runUntil(isAnswered::get);
    }

    @Test
    void theIndexDoesNotPassTheDocuments() {
        first.control().pause(Part.GRID);
        Position written = ledger.append(KEY, new Deposited(2));
        world.settle();

        assertFails(Code.NOT_CAUGHT_UP, () -> first.reader(written).search("")).contains("paused");
        first.control().resume(Part.GRID);
        world.settle();
        checks.assertSettled();
    }

    @Test
    void aMemberKilledAtAnyWriteOfABuildASwitchOrACleanUpFinishesTheJobAfterARestart() {
        Pattern writes = Pattern.compile(".*\\.(put|replace|write.*|compareAndSet|create|alias|drop|delete|destroy)");
        int fatal = 0;
        for (boolean wasKilled = true; wasKilled; fatal++) {
            var trial = new RacesTest();
            trial.startWithOneDocument();
            trial.first.control().rebuild();
            trial.world.settle();
            trial.first.views().apply(Ledger.view(2));
            var remaining = new AtomicInteger(fatal);
            trial.world.atCall = (member, call) -> {
                if (writes.matcher(call).matches() && remaining.getAndDecrement() == 0) {
                    member.kill();
                    trial.world.grid.lose(PartitionSet.ALL);
                }
            };
            trial.world.settle();
            wasKilled = trial.world.members.isEmpty();
            trial.world.atCall = (member, call) -> {};
            SimulatedMember restarted = trial.world.start(Ledger.view(2));
            trial.world.settle();

            assertThat(restarted.control().status().generation())
                    .as("killed at write %d", fatal)
                    .isEqualTo(3);
            trial.checks.assertSettled();
        }
        assertThat(fatal).isGreaterThan(20);
    }
}
