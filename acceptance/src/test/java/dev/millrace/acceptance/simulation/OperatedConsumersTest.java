package dev.millrace.acceptance.simulation;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.consumer.ConsumerControl;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.failure.Code;
import dev.millrace.internal.consumer.Consumers;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two members run a consumer, and a third that does not operates it. */
class OperatedConsumersTest {
    private final World world = new World(1);
    private final SimulatedMember first = world.start();
    private final SimulatedMember second = world.start();
    private final Consumers operator = world.start().consumers();
    private final List<String> handled = new ArrayList<>();
    private final Set<String> failing = new HashSet<>();
    private final ConsumerDefinition mailer = ConsumerDefinition.of("Mailer", Filter.ALL, this::handle);
    private final List<Position> positions =
            Stream.of("a", "b", "c", "a", "b", "c").map(this::append).toList();

    @Test
    void itIsListedWithItsPositionLagAndHolds() {
        failing.add("b0");
        runOnBoth(mailer);

        assertThat(operator.statuses()).singleElement().satisfies(status -> {
            assertThat(status)
                    .extracting("name", "position", "lag", "heldStreams", "paused")
                    .containsExactly("Mailer", positions.get(5), 2L, 1L, false);
            assertThat(status.error()).contains("stream b", "cannot handle b0");
        });
        assertFails(Code.NOT_CAUGHT_UP, () -> control().awaitCaughtUp(Duration.ZERO))
                .contains("cannot handle b0");
        assertFails(Code.NOT_FOUND, () -> operator.control("other"));
    }

    @Test
    void aResetIsExactOnEveryMemberAndLeavesOneRunStored() {
        runOnBoth(mailer);

        assertThat(after(() -> control().reset(positions.get(2)))).containsExactlyInAnyOrder("a1", "b1", "c1");
        assertThat(after(() -> control().reset(Position.START))).hasSize(6).doesNotHaveDuplicates();
        assertThat(after(() -> {
                    control().pause();
                    Position passed = append("a");
                    append("b");
                    control().reset(passed);
                    control().resume();
                }))
                .containsExactly("b2");
        assertFails(Code.UNKNOWN_POSITION, () -> control().reset(new Position(Long.MAX_VALUE / 2, 0)));
        assertThat(world.documents.catalog().list("checkpoint/consumer.")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"before DocumentTable.replace", "before Catalog.compareAndSet"})
    void aMemberThatSleptThroughAResetDoesNotUndoIt(String call) {
        first.consume(mailer);
        world.settle();
        failing.add("a2");
        world.onceAt(
                first,
                "before DocumentTable.get",
                () -> world.onceAt(
                        first,
                        call,
                        () -> first.frozenDuring(() -> {
                            control().reset(positions.get(3));
                            failing.clear();
                        })));

        assertThat(after(() -> append("a"))).containsExactly("b1", "c1", "a2");
        assertThat(control().status().heldStreams()).isZero();
    }

    @Test
    void goingBackKeepsTheEarlierHeldEventsAndGoingToTheHeadGivesThemUp() {
        failing.addAll(Set.of("a0", "c1"));
        runOnBoth(mailer);
        control().reset(positions.get(2));
        world.settle();
        assertThat(after(() -> failing.remove("a0"))).containsExactly("a0", "a1");

        assertThat(after(() -> {
                    control().reset(Position.END);
                    failing.clear();
                }))
                .isEmpty();
        assertThat(control().status()).extracting("lag", "heldStreams").containsExactly(0L, 0L);
    }

    @Test
    void aSkipGivesUpOnlyTheEventThatFailed() {
        failing.add("a0");
        runOnBoth(mailer);

        assertThat(after(() -> {
                    control().skip("a");
                    assertFails(Code.WRONG_STATE, () -> control().skip("a")).contains("has not failed");
                }))
                .containsExactly("a1");
        assertFails(Code.WRONG_STATE, () -> control().skip("a")).contains("does not hold");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSkipIsNotUndoneByAMemberThatIsChangingTheSameHold(boolean isAdding) {
        failing.add("a0");
        first.consume(mailer);
        world.runFor(Duration.ofSeconds(40));
        world.onceAt(first, "before DocumentTable.replace", () -> control().skip("a"));

        assertThat(after(() -> {
                    if (isAdding) {
                        append("a");
                    }
                }))
                .isEqualTo(isAdding ? List.of("a1", "a2") : List.of("a1"));
    }

    @Test
    void aDroppedConsumerStandsStillUntilItIsStartedAnew() {
        failing.add("a0");
        EventConsumer running = runOnBoth(mailer);

        assertThat(after(() -> {
                    control().drop();
                    append("b");
                }))
                .isEmpty();
        assertThat(operator.statuses()).isEmpty();
        assertFails(Code.NOT_FOUND, running::pause);
        assertThat(world.documents.tables()).isEmpty();
        assertThat(world.documents.catalog().list("checkpoint/consumer.")).isEmpty();

        failing.clear();
        running.close();
        assertThat(after(() -> {
                    first.consume(mailer);
                    world.agree();
                }))
                .hasSize(7)
                .doesNotHaveDuplicates();
    }

    @Test
    void eachMemberIsToldOnceThatAllHaveCaughtUpAndAgainAfterAReset() {
        List<Integer> notices = new ArrayList<>();
        failing.add("a0");
        runOnBoth(mailer.onCaughtUp(() -> notices.add(handled.size())));
        assertThat(notices).isEmpty();

        assertThat(after(failing::clear)).hasSize(2);
        after(() -> append("a"));
        assertThat(notices).containsExactly(2, 2);

        after(() -> control().reset(Position.START));
        assertThat(notices).containsExactly(2, 2, 7, 7);
    }

    @Test
    void keyedByTagItHoldsTheTagAcrossStreamsAndNotTheStream() {
        tagged("x", "user:1");
        tagged("y", "user:1", "user:2");
        tagged("x", "user:2");
        tagged("user:1");
        tagged("z", "user:1", "other");
        failing.add("x0");
        runOnBoth(mailer.keyByTag("user:"));

        assertThat(handled).contains("x1", "user:10").doesNotContain("y0", "z0");
        assertThat(control().problems(10))
                .singleElement()
                .satisfies(problem ->
                        assertThat(problem.key() + " " + problem.stream()).isEqualTo("user:1 x"));
        assertThat(control().status().lag()).isEqualTo(3);
        assertThat(after(() -> control().skip("user:1"))).containsExactly("y0", "z0");
        assertFails(Code.DEFINITION_CONFLICT, () -> world.start().consume(mailer))
                .contains("keyed by the tag user:");
    }

    private EventConsumer runOnBoth(ConsumerDefinition definition) {
        EventConsumer running = first.consume(definition);
        second.consume(definition);
        world.settle();
        return running;
    }

    private ConsumerControl control() {
        return operator.control("mailer");
    }

    /** Returns what is handled after something has happened, retries too. */
    private List<String> after(Runnable action) {
        handled.clear();
        action.run();
        world.runFor(Duration.ofSeconds(35));
        return handled;
    }

    private Position append(String stream) {
        return world.log.append(stream, Expected.any(), new Ledger.Audited()).position();
    }

    private void tagged(String stream, String... tags) {
        world.log.append(
                stream, Expected.any(), NewEvent.of(new Ledger.Audited()).withTags(List.of(tags)));
    }

    private void handle(Event event) {
        String name = event.stream().value() + event.version();
        if (failing.contains(name)) {
            throw new IllegalStateException("cannot handle " + name);
        }
        handled.add(name);
    }
}
