package dev.millrace.acceptance.simulation;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millrace.failure.Code;
import dev.millrace.index.Hits;
import dev.millrace.log.Expected;
import dev.millrace.log.Position;
import dev.millrace.query.Field;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import dev.millrace.testsupport.MemoryGrid;
import dev.millrace.view.View;
import dev.millrace.view.ViewReader;
import dev.millrace.view.ViewStatus;
import java.time.Duration;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Members whose versions of a view have documents of different types run at once. */
class OwnVersionTest {
    record Owed(long owedCents) {}

    record Balance(long balanceCents) {}

    record Total(long totalCents) {}

    private static final String KEY = "account-1";
    private static final View<Owed> V1 = view(1, Owed.class, Owed::new, Owed::owedCents);
    private static final View<Balance> V2 = view(2, Balance.class, Balance::new, Balance::balanceCents);
    private static final View<Total> V3 = view(3, Total.class, Total::new, Total::totalCents);

    private final World world = new World(1);
    private SimulatedMember old;
    private long owed;

    @BeforeEach
    void startTheOldVersion() {
        old = world.start(V1);
        deposit();
    }

    @Test
    void aNewMemberRefusesAndIsNotReadyUntilItsVersionIsBuiltEvenIfThatIsHeld() {
        View<Balance> manual = V2.manualSwitch();
        SimulatedMember fresh = world.start(manual);

        assertFails(
                        Code.NOT_CAUGHT_UP,
                        () -> fresh.reader(manual, Position.START).get(KEY))
                .contains("another type", "convertingFrom");
        assertThat(fresh.views().reasonsNotReady()).isNotEmpty();

        deposit();
        assertThat(fresh.control().status().version()).isOne();
        assertThat(fresh.views().reasonsNotReady()).isEmpty();
        assertReads(fresh, manual, new Balance(owed));
    }

    @Test
    void aConversionServesTheOldDocumentsMeanwhile() {
        View<Balance> converting = V2.convertingFrom(1, Owed.class, before -> new Balance(before.owedCents));
        SimulatedMember fresh = world.start(converting);

        assertThat(fresh.views().reasonsNotReady()).isEmpty();
        assertReads(fresh, converting, new Balance(owed));
        deposit();
        assertReads(fresh, converting, new Balance(owed));
    }

    @Test
    void anOldMemberIsAnsweredAtEveryStepOfTwoSwitchesAndItsGenerationGoesWhenItDoes() {
        SimulatedMember second = world.start(V2);
        world.agree();
        for (int step = 0; step < 500; step++, world.step()) {
            assertThat(old.reader(V1, Position.START).get(KEY)).contains(new Owed(owed));
        }
        SimulatedMember third = world.start(V3);
        world.agree();
        world.runFor(Duration.ofMinutes(1));
        deposit();

        assertThat(third.control().status().version()).isEqualTo(3);
        assertReads(old, V1, new Owed(owed));
        assertReads(second, V2, new Balance(owed));
        assertReads(third, V3, new Total(owed));

        old.kill();
        second.kill();
        world.agree();
        world.runFor(Duration.ofMinutes(1));
        assertThat(third.control().status().pinned()).isEmpty();
        assertThat(world.grid.maps()).hasSize(1);
        assertThat(world.documents.tables()).containsExactly("view.accounts.2", "view.accounts.3");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOldMemberThatComesBackGetsItsVersionAgain(boolean isItsGenerationGone) {
        old.kill();
        for (View<?> next : isItsGenerationGone ? List.of(V2, V3) : List.of(V2)) {
            world.start(next);
            world.agree();
            world.runFor(Duration.ofMinutes(1));
        }
        deposit();

        SimulatedMember back = world.start(V1);
        for (world.agree(); !back.views().reasonsNotReady().isEmpty(); world.step()) {
            assertThat(catchThrowable(() ->
                            assertThat(back.reader(V1, Position.START).get(KEY)).contains(new Owed(owed))))
                    .satisfiesAnyOf(
                            none -> assertThat(none).isNull(),
                            failure -> assertThat(failure).hasFieldOrPropertyWithValue("code", Code.NOT_CAUGHT_UP));
        }

        assertThat(back.reader(V1, Position.START).get(KEY)).contains(new Owed(owed));
    }

    @Test
    void aRollbackAndACancelLeaveTheNewMembersTheirVersion() {
        SimulatedMember second = world.start(V2);
        deposit();
        second.control().rollback();
        deposit();
        SimulatedMember third = world.start(V3);
        third.control().cancel();
        world.agree();
        world.runFor(Duration.ofMinutes(1));
        deposit();

        assertThat(old.control().status().version()).isOne();
        assertReads(old, V1, new Owed(owed));
        assertReads(second, V2, new Balance(owed));
        assertReads(third, V3, new Total(owed));
    }

    @Test
    void processesThatAreNoClusterKeepEachOthersGenerations() {
        var apart = new SimulatedMember(world, "apart");
        apart.useGrid(new MemoryGrid());
        world.members.add(apart);
        apart.start(List.of(V2));
        world.runFor(Duration.ofMinutes(2));
        deposit();

        assertThat(apart.control().status().pinned()).containsExactly(new ViewStatus.Previous(1, 1));
        assertReads(old, V1, new Owed(owed));
        assertReads(apart, V2, new Balance(owed));
    }

    @Test
    void processesThatAreNoClusterFollowTheLogThoughTheirDocumentsAreOfOneType() {
        View<Owed> next = V1.version(2).manualSwitch();
        var apart = new SimulatedMember(world, "apart");
        apart.useGrid(new MemoryGrid());
        world.members.add(apart);
        apart.start(List.of(next));

        for (Runnable step : List.<Runnable>of(
                () -> {},
                () -> apart.control().switchOver(),
                () -> old.control().rollback())) {
            step.run();
            world.runFor(Duration.ofMinutes(1));
            deposit();

            assertThat(old.reader(V1, Position.START).get(KEY)).contains(new Owed(owed));
            assertThat(apart.reader(next, Position.START).get(KEY)).contains(new Owed(owed));
        }
    }

    @Test
    void aConversionKeepsTwoVersionsApartEvenIfTheirDocumentsHaveOneShape() {
        View<Owed> tenths = View.of(Ledger.VIEW, Owed.class)
                .version(2)
                .on(
                        Ledger.Deposited.class,
                        (before, deposit) -> new Owed((before == null ? 0 : before.owedCents) + deposit.amount() / 10))
                .field(Field.number("owedCents"))
                .convertingFrom(1, Owed.class, before -> new Owed(before.owedCents / 10));
        SimulatedMember fresh = world.start(tenths);
        Query small = Query.where("owedCents < 1000");

        assertThat(fresh.reader(tenths, Position.START).get(KEY)).contains(new Owed(199));
        assertFails(
                Code.NOT_CAUGHT_UP, () -> fresh.reader(tenths, Position.START).query(small));

        deposit();
        assertThat(fresh.control().status().version()).isEqualTo(2);
        assertThat(fresh.reader(tenths, Position.START).query(small).documents())
                .hasSize(1);
        assertReads(old, V1, new Owed(owed));
    }

    @Test
    void aConversionGivesWayToItsOwnVersionOnceTheLiveOneStandsStill() {
        View<Balance> converting =
                V2.manualSwitch().convertingFrom(1, Owed.class, before -> new Balance(before.owedCents));
        SimulatedMember fresh = world.start(converting);
        old.kill();
        world.agree();

        deposit();

        assertThat(fresh.reader(converting, Position.START).get(KEY)).contains(new Balance(owed));
    }

    @Test
    void anotherTypeUnderTheSameVersionIsAConflictForAStartAndForAReader() {
        View<Balance> unraised = V2.version(1);

        assertFails(
                Code.DEFINITION_CONFLICT,
                () -> old.reader(unraised, Position.START).get(KEY));
        assertFails(Code.DEFINITION_CONFLICT, () -> world.start(unraised)).contains("balanceCents");
    }

    @Test
    void aBuildThatNoLongerTakesATypeIsHeldUntilItIsReleased() {
        SimulatedMember fresh = world.start(
                View.of(Ledger.VIEW, Owed.class).version(2).on(Ledger.Closed.class, (before, closed) -> null));
        world.settle();

        assertThat(fresh.control().status().building().held()).contains("Deposited", "alias");
        assertThat(fresh.control().switchOver().version()).isEqualTo(2);
    }

    private void deposit() {
        world.log.append(KEY, Expected.any(), new Ledger.Deposited(1_990));
        owed += 1_990;
        world.settle();
    }

    private <T> void assertReads(SimulatedMember member, View<T> view, T expected) {
        ViewReader<T> reader = member.reader(view, world.log.head());
        assertThat(reader.get(KEY)).contains(expected);
        assertThat(reader.query(Query.all()).documents())
                .extracting(Keyed::document)
                .containsExactly(expected);
        assertThat(reader.search("").hits()).extracting(Hits.Hit::document).containsExactly(expected);
    }

    private static <T> View<T> view(int version, Class<T> type, LongFunction<T> make, ToLongFunction<T> cents) {
        return View.of(Ledger.VIEW, type)
                .version(version)
                .on(
                        Ledger.Deposited.class,
                        (before, deposit) ->
                                make.apply((before == null ? 0 : cents.applyAsLong(before)) + deposit.amount()))
                .searchable();
    }
}
