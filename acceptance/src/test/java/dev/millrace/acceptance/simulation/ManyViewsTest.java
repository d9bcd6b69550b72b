package dev.millrace.acceptance.simulation;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.failure.Code;
import dev.millrace.json.Json;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.query.Query;
import dev.millrace.view.After;
import dev.millrace.view.Part;
import dev.millrace.view.View;
import dev.millrace.view.ViewReader;
import dev.millrace.view.ViewStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What views cost the stores while they have nothing to do. */
class ManyViewsTest {

    private final World world = new World(1);
    private long calls;

    private SimulatedMember start(World in, int views) {
        SimulatedMember member = in.start(IntStream.range(0, views)
                .mapToObj(number -> View.of("v" + number, Json.class)
                        .streams("v" + number + "-")
                        .latest()
                        .searchable())
                .toArray(View[]::new));
        in.settle();
        in.runFor(Duration.ofSeconds(60));
        in.atCall = (anyone, call) -> calls += call.startsWith("before") && !call.contains("Grid") ? 1 : 0;
        return member;
    }

    private static Position append(World in, String stream) {
        return in.log
                .append(stream, Expected.any(), NewEvent.of("Set", Map.of()))
                .position();
    }

    private long callsIn(int views, Consumer<World> work) {
        var own = new World(1);
        start(own, views);
        calls = 0;
        work.accept(own);
        return calls;
    }

    @Test
    void fiftyIdleViewsCallTheStoresAboutAsOftenAsOne() {
        Consumer<World> idle = in -> in.runFor(Duration.ofSeconds(100));

        assertThat(callsIn(50, idle)).isLessThan(callsIn(1, idle) * 5 / 4);
    }

    @Test
    void anAppendCostsTheViewsThatDoNotTakeItNoCall() {
        Consumer<World> appends = in -> IntStream.range(0, 200).forEach(n -> {
            append(in, "v0-" + n);
            in.runFor(Duration.ofMillis(50));
        });

        assertThat(callsIn(50, appends)).isLessThan(callsIn(1, appends) * 5 / 4);
    }

    @Test
    void aReadDoesNotWaitForTheCheckpointOfEventsThatTheViewDoesNotTake() {
        SimulatedMember member = start(world, 50);
        append(world, "v7-a");
        world.runFor(Duration.ofMillis(100));
        Position other = append(world, "other");
        world.runFor(Duration.ofMillis(100));

        for (int number = 0; number < 50; number++) {
            ViewReader<Json> reader =
                    member.views().reader("v" + number).after(After.of(other).waitingUpTo(Duration.ZERO));
            assertThat(reader.get("v7-a").isPresent()).isEqualTo(number == 7);
            assertThat(reader.query(Query.all()).documents()).hasSize(number == 7 ? 1 : 0);
            assertThat(reader.search("").total()).isEqualTo(number == 7 ? 1 : 0);
            assertThat(member.views().control("v" + number).status().lag())
                    .isEqualTo(new ViewStatus.Lag(0L, 0L, Duration.ZERO, Duration.ZERO));
        }
    }

    @Test
    void aReadStillWaitsForAnEventThatTheViewTakes() {
        SimulatedMember member = start(world, 2);
        member.views().control("v1").pause(Part.GRID);
        append(world, "v1-a");
        Position other = append(world, "other");
        world.runFor(Duration.ofSeconds(5));

        assertFails(
                Code.NOT_CAUGHT_UP,
                () -> member.views()
                        .reader("v1")
                        .after(After.of(other).waitingUpTo(Duration.ZERO))
                        .get("v1-a"));
    }

    @Test
    void lagBeginsWithTheFirstEventThatTheViewTakes() {
        SimulatedMember member = start(world, 50);
        member.views().control("v1").pause(Part.GRID);
        for (int round = 0; round < 200; round++) {
            append(world, "other");
            world.runFor(Duration.ofMillis(50));
        }

        append(world, "v2-a");
        assertThat(member.views().control("v2").status().lag())
                .isEqualTo(new ViewStatus.Lag(1L, 1L, Duration.ZERO, Duration.ZERO));

        append(world, "v1-a");
        world.runFor(Duration.ofSeconds(60));
        assertThat(member.views().control("v1").status().lag().grid()).isOne();
    }

    @Test
    void aViewGoesOnAfterMoreEventsThanTheTailKeeps() {
        SimulatedMember member = start(world, 50);
        NewEvent[] events =
                Stream.generate(() -> NewEvent.of("Set", Map.of())).limit(1_000).toArray(NewEvent[]::new);
        for (int round = 0; round < 20; round++) {
            world.log.append("other-" + round, Expected.any(), List.of(events));
            world.runFor(Duration.ofMillis(50));
        }

        Position taken = append(world, "v30-a");
        world.runFor(Duration.ofMillis(50));

        assertThat(member.views()
                        .reader("v30")
                        .after(After.of(taken).waitingUpTo(Duration.ZERO))
                        .search("")
                        .total())
                .isOne();
        assertThat(member.views().control("v30").verify().differences()).isEmpty();
    }
}
