package dev.millrace.acceptance.simulation;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.consumer.Widening;
import dev.millrace.failure.Code;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import dev.millrace.testsupport.MemoryGrid;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A consumer is deployed again with another filter. Each event has a stream of its own, named for its type. */
class ChangedFiltersTest {
    private final World world = new World(1);
    private final List<String> handled = new ArrayList<>();
    private final Set<String> failing = new HashSet<>();
    private int appended;

    @Test
    void aWiderFilterIsRefusedIfItTakesEventsThatWerePassed() {
        append("A", "B", "A");
        run(taking("A")).close();

        assertFails(Code.DEFINITION_CONFLICT, () -> run(taking("A", "B")))
                .contains("stream B2", "Widening.REPLAY", "Widening.SKIP");

        run(taking("A"));
        assertThat(handled).containsExactly("A1", "A3");
    }

    @Test
    void aReplayGoesBackToTheFirstOfThem() {
        append("A", "B", "A");
        run(taking("A")).close();

        run(taking("A", "B").whenWidened(Widening.REPLAY)).close();
        run(taking("A", "B").whenWidened(Widening.REPLAY));

        assertThat(handled).containsExactly("A1", "A3", "B2", "A3");
    }

    @Test
    void whatWasSkippedOnPurposeIsNotAskedAboutAgain() {
        append("A", "B", "C");
        run(taking("A")).close();
        run(taking("A", "B").whenWidened(Widening.SKIP)).close();

        append("B");
        run(taking("A", "B", "D")).close();

        assertThat(handled).containsExactly("A1", "B4");
        assertFails(Code.DEFINITION_CONFLICT, () -> run(taking("C")));
    }

    @Test
    void eventsBeforeItsFirstStartOrAfterItsCheckpointWereNotMissed() {
        append("B");
        run(taking("A").startingAtHead()).close();
        append("B");

        run(taking("A", "B"));

        assertThat(handled).containsExactly("B2");
    }

    @Test
    void narrowingAndWideningAgainAsksOnlyAboutWhatCameBetween() {
        append("A", "B");
        run(taking("A", "B")).close();
        run(taking("A")).close();
        run(taking("A", "B")).close();
        EventConsumer narrow = run(taking("A"));
        append("B");
        narrow.close();

        assertFails(Code.DEFINITION_CONFLICT, () -> run(taking("A", "B"))).contains("stream B3");
    }

    @Test
    void aHeldEventThatANarrowerFilterLetGoCountsAsMissed() {
        failing.add("B1");
        append("B", "A");
        run(taking("A", "B")).close();
        run(taking("A")).close();

        assertFails(Code.DEFINITION_CONFLICT, () -> run(taking("A", "B"))).contains("stream B1");
    }

    @Test
    void holdsOutlastAChangeOfFilter() {
        failing.add("A1");
        append("A");
        run(taking("A")).close();
        failing.clear();

        run(taking("A", "B"));

        assertThat(handled).containsExactly("A1");
    }

    @Test
    void leavingOutATagWidens() {
        world.log.append("plain", Expected.any(), NewEvent.of("A", Json.NULL));
        world.log.append("tagged", Expected.any(), NewEvent.of("A", Json.NULL).withTags(List.of("vip")));
        run(ConsumerDefinition.of("mailer", Filter.tagged("vip"), this::handle)).close();

        assertThat(handled).containsExactly("tagged");
        assertFails(Code.DEFINITION_CONFLICT, () -> run(taking("A"))).contains("stream plain");
    }

    @ParameterizedTest
    @CsvSource({"A, false", "A, true", "C, false", "C, true"})
    void inARollingDeployTheOldMembersPassNothingThatTheNewOnesTake(String old, boolean isApart) {
        EventConsumer before = run(taking(old));
        SimulatedMember member = world.start();
        if (isApart) {
            member.useGrid(new MemoryGrid());
        }
        member.consume(taking("A", "B"));
        append("B", "B", "A", "B");
        // An old member that restarts does not take the consumer back.
        run(taking(old));
        append("B", "B", "B", "B");

        assertThat(handled).hasSize(8).doesNotHaveDuplicates();
        assertThat(before.status().error()).contains("wider or newer filter");
    }

    @Test
    void aWiderFilterThatComesBackAfterACrashTakesOverAtOnce() {
        run(taking("A"));
        SimulatedMember crashing = world.start();
        crashing.consume(taking("A", "B"));
        append("B");
        crashing.kill();
        append("A");

        world.start().consume(taking("A", "B"));
        world.log.append("late", Expected.any(), NewEvent.of("B", Json.NULL));
        world.runFor(Duration.ofSeconds(3));

        assertThat(handled).containsExactly("B1", "A2", "late");
    }

    @Test
    void aNarrowerFilterTakesOverOnceTheWiderHasGone() {
        EventConsumer wide = run(taking("A", "B"));
        EventConsumer narrow = run(taking("A"));
        append("B");
        wide.close();
        world.agree();

        append("A", "B");

        assertThat(handled).containsExactly("B1", "A2");
        assertThat(narrow.status().error()).isNull();
    }

    @Test
    void whatAnOldMemberPassesDuringTheChangeIsReadAgain() {
        run(taking("A"));
        SimulatedMember member = world.start();
        world.onceAt(member, "before Catalog.compareAndSet", () -> member.frozenDuring(() -> append("B")));

        member.consume(taking("A", "B"));
        world.settle();

        assertThat(handled).containsExactly("B1");
    }

    private ConsumerDefinition taking(String... types) {
        return ConsumerDefinition.of("mailer", Filter.types(types), this::handle);
    }

    private EventConsumer run(ConsumerDefinition definition) {
        SimulatedMember member = world.start();
        world.agree();
        EventConsumer running = member.consume(definition);
        world.settle();
        world.runFor(Duration.ofSeconds(10));
        return running;
    }

    private void append(String... types) {
        for (String type : types) {
            world.log.append(type + ++appended, Expected.any(), NewEvent.of(type, Json.NULL));
        }
        world.runFor(Duration.ofSeconds(15));
    }

    private void handle(Event event) {
        if (failing.contains(event.stream().value())) {
            throw new IllegalStateException("not now");
        }
        handled.add(event.stream().value());
    }
}
