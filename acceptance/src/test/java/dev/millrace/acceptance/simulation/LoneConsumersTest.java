package dev.millrace.acceptance.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.testsupport.MemoryGrid;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Processes share the log and the document store, but are no cluster. */
class LoneConsumersTest {
    private final World world = new World(1);
    private final List<String> handled = new ArrayList<>();

    @Test
    void oneRunsTheConsumerAndTheOtherSaysThatItWaitsUntilTheFirstHasDied() {
        SimulatedMember first = startApart();
        consume(first, "first");
        EventConsumer waiting = consume(startApart(), "second");
        append(Duration.ofSeconds(30));

        assertThat(handled).containsExactly("first 0");
        assertThat(waiting.status().error()).contains("takes over", "`cluster`");

        first.kill();
        append(Duration.ofSeconds(15));

        assertThat(handled).containsExactly("first 0", "second 1");
        assertThat(waiting.status().error()).isNull();
    }

    @Test
    void oneThatClosesHandsOverAtOnce() {
        EventConsumer first = consume(startApart(), "first");
        consume(startApart(), "second");

        first.close();
        append(Duration.ofSeconds(1));

        assertThat(handled).containsExactly("second 0");
    }

    @Test
    void oneThatWakesAfterItWasReplacedHandlesNothing() {
        SimulatedMember first = startApart();
        consume(first, "first");
        consume(startApart(), "second");

        first.frozenDuring(() -> world.runFor(Duration.ofSeconds(15)));
        append(Duration.ofSeconds(15));

        assertThat(handled).containsExactly("second 0");
    }

    @Test
    void aClusterGoesOnAtOnceWhenTheMemberThatHeldTheLeaseHasLeft() {
        SimulatedMember first = world.start();
        consume(first, "first");
        consume(world.start(), "second");

        first.kill();
        world.agree();
        append(Duration.ofSeconds(1));

        assertThat(handled).containsExactly("second 0");
    }

    @Test
    void theHolderOfTheLeaseGoesOnWhenItRejoinsUnderANewId() {
        SimulatedMember only = world.start();
        consume(only, "only");

        only.groups.rejoin();
        world.runFor(Duration.ofSeconds(15));
        append(Duration.ofSeconds(1));

        assertThat(handled).containsExactly("only 0");
    }

    private SimulatedMember startApart() {
        SimulatedMember member = world.start();
        member.useGrid(new MemoryGrid());
        return member;
    }

    private EventConsumer consume(SimulatedMember member, String name) {
        EventConsumer consumer = member.consume(
                ConsumerDefinition.of("mailer", Filter.ALL, event -> handled.add(name + " " + event.version())));
        world.settle();
        return consumer;
    }

    private void append(Duration thenRunFor) {
        world.log.append("order-1", Expected.any(), new Ledger.Audited());
        world.runFor(thenRunFor);
    }
}
