package dev.millrace.acceptance.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.log.Expected;
import dev.millrace.view.View;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BacklogTest {
    private static final int MORE_THAN_ONE_READ = 4_500;

    record Ticked() {}

    record Ticks(int count) {}

    /** A review comes once a second, so with one of the offsets it falls within the batch. */
    @ParameterizedTest
    @ValueSource(ints = {0, 500})
    void aRoutineReviewDoesNotMakeABatchWriteItsKeyTwice(int offsetMillis) {
        var world = new World(1);
        View<Ticks> view = View.of("ticks", Ticks.class).on(Ticked.class, (ticks, ticked) -> {
            if (ticks == null) {
                world.runFor(Duration.ofMillis(900));
            }
            return new Ticks(ticks == null ? 1 : ticks.count + 1);
        });
        SimulatedMember member = world.start(view);
        world.settle();
        world.runFor(Duration.ofMillis(offsetMillis));

        assertThat(writesOfABacklog(world)).isOne();

        assertThat(member.reader(view, world.log.head()).get("clock")).contains(new Ticks(MORE_THAN_ONE_READ));
    }

    @Test
    void aBatchWithManyKeysGathersForLongerThoughNoneHasBeenWrittenYet() {
        int keys = 16_000;
        var world = new World(1);
        View<Ticks> view = View.of("ticks", Ticks.class)
                .keys(event -> event.version().value() == 0
                        ? IntStream.range(0, keys)
                                .mapToObj(number -> "k" + number)
                                .toList()
                        : List.of("k0"))
                .on(Ticked.class, (ticks, ticked) -> {
                    if (ticks != null && ticks.count == 1) {
                        world.runFor(Duration.ofMillis(1_100));
                    }
                    return new Ticks(ticks == null ? 1 : ticks.count + 1);
                });
        world.start(view);
        world.settle();

        assertThat(writesOfABacklog(world)).isOne();
    }

    private static int writesOfABacklog(World world) {
        var writes = new AtomicInteger();
        world.atCall = (anyone, call) -> writes.addAndGet(call.equals("before DocumentTable.put") ? 1 : 0);
        IntStream.range(0, MORE_THAN_ONE_READ)
                .forEach(number -> world.log.append("clock", Expected.any(), new Ticked()));
        world.settle();
        return writes.get();
    }
}
