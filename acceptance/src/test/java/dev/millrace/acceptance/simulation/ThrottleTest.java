package dev.millrace.acceptance.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.view.Part;
import dev.millrace.view.ViewStatus;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Throttles, on the simulated world's clock. */
class ThrottleTest {
    private static final int EVENTS = 4_000;
    private static final Duration TEN_SECONDS = Duration.ofSeconds(10);

    private final World world = new World(1);

    @ParameterizedTest
    @CsvSource({"SEARCH, 1", "SEARCH, 3", "GRID, 1", "GRID, 3"})
    void aRateOf200ASecondIsHeldOverTenSecondsByTheWholeCluster(Part part, int members) {
        SimulatedMember member = start(members);
        member.control().throttle(part, 200);
        appendBacklog();
        world.runFor(TEN_SECONDS);

        ViewStatus.Lag lag = member.control().status().lag();
        assertThat(EVENTS - (part == Part.GRID ? lag.grid() : lag.search())).isBetween(1_900L, 2_060L);
        assertThat(part == Part.GRID ? 0 : lag.grid()).isZero();

        member.control().unthrottle(part);
        world.runFor(Duration.ofSeconds(1));
        assertThat(member.control().status().lag().search()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aThrottledReindexShowsItsProgressRateAndTimeLeft(int members) {
        SimulatedMember member = start(members);
        appendBacklog();
        world.settle();
        member.control().throttle(Part.BUILD, 200);
        member.control().reindex();
        world.runFor(TEN_SECONDS);

        ViewStatus.Build build = member.control().status().building();
        assertThat(build.ready()).isFalse();
        assertThat(build.progress()).isBetween(0.4, 0.6);
        assertThat(build.rate()).isBetween(160.0, 240.0);
        assertThat(build.timeLeft()).isBetween(Duration.ofSeconds(8), Duration.ofSeconds(14));
    }

    @Test
    void aConsumersThrottleHoldsForAllItsMembersTogether() {
        start(2);
        var handled = new AtomicInteger();
        ConsumerDefinition counting = ConsumerDefinition.of("counting", Filter.ALL, event -> handled.incrementAndGet());
        EventConsumer consumer = world.members.get(0).consume(counting);
        world.members.get(1).consume(counting);
        consumer.throttle(200);
        world.settle();
        appendBacklog();

        world.runFor(TEN_SECONDS);
        assertThat(handled).hasValueBetween(1_900, 2_060);

        consumer.unthrottle();
        world.runFor(Duration.ofSeconds(1));
        assertThat(handled).hasValue(EVENTS);
    }

    @Test
    void aBuildGoesOnWhereItWasAfterACrash() {
        SimulatedMember member = start(1);
        appendBacklog();
        member.control().throttle(Part.BUILD, 200);
        member.control().rebuild();
        world.runFor(TEN_SECONDS);
        double before = member.control().status().building().progress();
        member.kill();
        world.grid.lose(PartitionSet.ALL);

        SimulatedMember restarted = world.start(Ledger.view(1));
        world.runFor(Duration.ofSeconds(1));

        assertThat(before).isGreaterThan(0.3);
        assertThat(restarted.control().status().building().progress()).isGreaterThanOrEqualTo(before);
    }

    private SimulatedMember start(int members) {
        IntStream.range(0, members).forEach(each -> world.start(Ledger.view(1)));
        world.settle();
        return world.members.get(0);
    }

    private void appendBacklog() {
        for (int account = 0; account < EVENTS; account++) {
            world.log.append("account-" + account, Expected.any(), new Ledger.Deposited(1));
        }
    }
}
