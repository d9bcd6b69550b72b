package dev.millrace.acceptance.simulation;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.acceptance.simulation.Backup.Part;
import dev.millrace.acceptance.simulation.Ledger.Deposited;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.follower.Checkpoint;
import dev.millrace.internal.follower.Checkpoints;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.log.Subscription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stores are put back to an earlier state, alone and together. Reads are right or fail, and the copies are made again. */
class RewindsTest {
    private static final String KEY = "account-1";

    private final World world = new World(1);
    private final Ledger ledger = new Ledger(world.log);
    private final Checks checks = new Checks(world, ledger);
    private SimulatedMember member;
    private Backup backup;

    @BeforeEach
    void backUpOneDocument() {
        member = world.start(Ledger.view(1));
        ledger.append(KEY, new Deposited(1));
        world.settle();
        backup = new Backup(world, ledger);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            SEARCH
            CATALOG
            VIEW_TABLES
            DOCUMENT_STORE
            DOCUMENT_STORE SEARCH
            LOG DOCUMENT_STORE
            LOG DOCUMENT_STORE SEARCH
            LOG CATALOG
            """)
    void aReadIsRightOrFailsAndAllIsWellSoonAfter(String names) {
        Part[] parts = partsOf(names);
        for (boolean restarts : List.of(false, true)) {
            var trial = new RewindsTest();
            trial.backUpOneDocument();
            trial.goOnAndRestore(parts, restarts);
        }
    }

    @Test
    void aPositionOfALostEventIsRefused() {
        Position lost = ledger.append(KEY, new Deposited(2));
        world.settle();
        try (Subscription subscription = world.log.subscribe(lost, Filter.ALL)) {
            backup.restore(Part.LOG, Part.DOCUMENT_STORE);
            ledger.append(KEY, new Deposited(4));
            world.settle();

            assertFails(Code.UNKNOWN_POSITION, () -> member.reader(lost).get(KEY));
            assertFails(Code.UNKNOWN_POSITION, () -> subscription.poll(Duration.ZERO));
        }
    }

    @Test
    void documentsThatRanAheadOfTheirCheckpointAreNotKeptWhenTheLogLosesThoseEvents() {
        world.onceAt(member, "after DocumentTable.put", member::kill);
        ledger.append(KEY, new Deposited(2));
        world.settle();

        backup.restore(Part.LOG);
        world.grid.lose(PartitionSet.ALL);
        world.start(Ledger.view(1));
        ledger.append(KEY, new Deposited(4));

        assertSettles();
    }

    @Test
    void aLogThatGoesBackAloneIsRefusedAndTheDocumentsAreKept() {
        ledger.append(KEY, new Deposited(2));
        world.settle();

        backup.restore(Part.LOG);

        assertFails(Code.LOG_MISMATCH, () -> member.reader(Position.START).get(KEY));
        assertFails(Code.LOG_MISMATCH, () -> member.reader(Position.START).search(""));
        assertThat(world.documents.tables()).containsExactly("view.accounts.1");
    }

    @ParameterizedTest
    @EnumSource(names = {"SEARCH", "VIEW_TABLES", "DOCUMENT_STORE"})
    void aFollowerThatNoticesNoOutageDoesNotCoverTheLossUp(Part part) {
        ledger.append(KEY, new Deposited(2));
        ledger.append("account-2", new Deposited(8));
        world.runFor(Duration.ofMillis(100));

        backup.restoreUnnoticed(part);
        ledger.append(KEY, new Deposited(4));

        assertSettles();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aConsumerWhoseHandlerOutlastsAFailoverGoesOnWithTheNewEvents(boolean fails) {
        List<Long> handled = new ArrayList<>();
        member.consume(ConsumerDefinition.of("mailer", Filter.ALL, event -> {
            long amount = event.data(Deposited.class).amount();
            if (amount == 3) {
                backup.restore(Part.LOG, Part.DOCUMENT_STORE);
                if (fails) {
                    throw new IllegalStateException("too slow");
                }
            }
            handled.add(amount);
        }));
        world.settle();
        backup = new Backup(world, ledger);
        ledger.append(KEY, new Deposited(2));
        ledger.append(KEY, new Deposited(3));
        world.settle();

        ledger.append(KEY, new Deposited(4));

        assertSettles();
        assertThat(handled).endsWith(4L);
    }

    @Test
    void aMemberThatSleptThroughAFailoverDoesNotWriteLostCheckpointsBack() {
        var sleeper = new Checkpoints(world.documents.catalog(), world.logStore, "other");
        backup = new Backup(world, ledger);
        ledger.append(KEY, new Deposited(2));
        sleeper.raise(PartitionSet.of(0), Position.START, Checkpoint.at(world.logStore, Position.END), 0);

        backup.restore(Part.LOG, Part.DOCUMENT_STORE);
        ledger.append(KEY, new Deposited(3));
        Checkpoint head = Checkpoint.at(world.logStore, Position.END);
        var awake = new Checkpoints(world.documents.catalog(), world.logStore, "other");
        awake.raise(PartitionSet.of(1), Position.START, head, 0);

        assertThat(sleeper.raise(PartitionSet.of(2), Position.START, head, 0)).isFalse();
        assertThat(awake.readChecked().begun()).isEqualTo(PartitionSet.of(1));
    }

    @Test
    void aMemberThatSleptThroughARestoreDoesNotTakeANewGenerationForAnOldOneOfItsNumber() {
        member.control().pause(dev.millrace.view.Part.BUILD);
        backup = new Backup(world, ledger);
        member.control().rebuild();
        world.settle();
        member.frozenDuring(() -> {
            backup.restoreUnnoticed(Part.DOCUMENT_STORE, Part.SEARCH);
            SimulatedMember fresh = world.start(Ledger.view(1));
            fresh.control().reindex();
            world.settle();
        });

        member.control().resume(dev.millrace.view.Part.BUILD);
        world.agree();
        world.runFor(Duration.ofMinutes(1));

        assertThat(member.control().status().building()).isNull();
        assertSettles();
    }

    @Test
    void anIndexOfAGenerationThatTheCatalogHasForgottenIsNotTakenForTheNextOne() {
        member.views().apply(Ledger.view(2));
        world.settle();
        member.kill();

        backup.restore(Part.DOCUMENT_STORE);
        world.grid.maps().forEach(world.grid::destroy);
        world.search.drop("accounts.1");
        member = world.start(Ledger.view(1));

        assertSettles();
        assertThat(member.reader(world.log.head()).search("").hits())
                .allMatch(hit -> hit.document().version() == 1);
    }

    @Test
    void aSearchThatWaitsIsAnsweredBeforeTheDocumentsCheckpointIsSaved() {
        Position appended = appendForAWaitingSearch();
        var wasAnswered = new AtomicBoolean();
        world.onceAt(member, "before GridMap.put", () -> {
            world.runFor(Duration.ofMillis(100));
            checks.assertSearchIsComplete(member, appended);
            wasAnswered.set(true);
            member.kill();
        });
        world.settle();
        world.start(Ledger.view(1));

        assertThat(wasAnswered).isTrue();
        assertSettles();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
        after DocumentTable.put, VIEW_TABLES
        before GridMap.change,   VIEW_TABLES
        before GridMap.change,   DOCUMENT_STORE
        before GridMap.change,   LOG DOCUMENT_STORE
        before GridMap.put,      LOG DOCUMENT_STORE
        """)
    void aRestoreWhileTheIndexerRunsAheadOfThatCheckpointLeavesNothingWrong(String call, String names) {
        appendForAWaitingSearch();
        var wasRestored = new AtomicBoolean();
        world.onceAt(member, call, () -> {
            backup.restore(partsOf(names));
            wasRestored.set(true);
            world.runFor(Duration.ofMillis(100));
        });
        for (int step = 0; step < 60; step++, world.step()) {
            assertRightOrNotCaughtUp(() -> checks.assertQueryIsComplete(member, world.log.head()));
            assertRightOrNotCaughtUp(() -> checks.assertSearchIsComplete(member, world.log.head()));
        }

        assertThat(wasRestored).isTrue();
        assertSettles();
    }

    @Test
    void aMemberThatWakesAfterAFailoverLeavesNoLostEventInTheIndex() {
        failOverBeforeAnIndexWrite(() -> {});

        assertSettles();
    }

    @Test
    void norDoesOneThatDiesAsSoonAsItsWriteHasLanded() {
        failOverBeforeAnIndexWrite(() -> world.onceAt(member, "after SearchIndex.writeWithHistory", member::kill));

        assertSettles();
    }

    private void failOverBeforeAnIndexWrite(Runnable beforeItWakes) {
        world.onceAt(
                member,
                "before SearchIndex.writeWithHistory",
                () -> member.frozenDuring(() -> {
                    backup.restore(Part.LOG, Part.DOCUMENT_STORE);
                    world.start(Ledger.view(1));
                    ledger.append("account-2", new Deposited(4));
                    world.settle();
                    beforeItWakes.run();
                }));
        ledger.append(KEY, new Deposited(2));
        world.settle();
    }

    private void goOnAndRestore(Part[] parts, boolean restarts) {
        ledger.append(KEY, new Deposited(2));
        ledger.append("account-2", new Deposited(8));
        world.settle();
        checks.assertSearchIsComplete(member, world.log.head());

        backup.restore(parts);
        if (restarts) {
            member.kill();
            member = world.start(Ledger.view(1));
        }

        for (int step = 0; step < 60; step++, world.step()) {
            assertRightOrNotCaughtUp(() -> checks.assertQueryIsComplete(member, world.log.head()));
            assertRightOrNotCaughtUp(() -> checks.assertSearchIsComplete(member, world.log.head()));
        }
        ledger.append(KEY, new Deposited(4));
        assertSettles();
    }

    private Position appendForAWaitingSearch() {
        Position appended = ledger.append(KEY, new Deposited(2));
        assertFails(Code.NOT_CAUGHT_UP, () -> member.reader(appended).search(""));
        return appended;
    }

    private static Part[] partsOf(String names) {
        return Stream.of(names.split(" ", -1)).map(Part::valueOf).toArray(Part[]::new);
    }

    private void assertSettles() {
        world.agree();
        world.runFor(Duration.ofSeconds(35));
        checks.assertSettled();
    }

    private static void assertRightOrNotCaughtUp(Runnable check) {
        try {
            check.run();
        } catch (MillraceException e) {
            assertThat(e.code()).isEqualTo(Code.NOT_CAUGHT_UP);
        }
    }
}
