package dev.millrace.acceptance.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.acceptance.ServerProcess;
import dev.millrace.acceptance.Site;
import dev.millrace.acceptance.Stack;
import dev.millrace.command.Command;
import dev.millrace.command.Entity;
import dev.millrace.log.Criteria;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.testkit.contract.RandomCriteria;
import dev.millrace.testsupport.Project;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DecidingTest {

    record Added(int amount) {}

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource(names = {"EMBEDDED", "POSTGRES_ELASTICSEARCH", "FOUNDATIONDB"})
    void everyCommittedConditionHeldThoughTwentyWritersRaced(Stack stack) {
        Site site = stack.fresh();
        try (Millrace millrace = logOnly(site)) {
            if (stack == Stack.EMBEDDED) {
                var other = CompletableFuture.runAsync(
                        () -> RacingWriters.race(millrace.log(), 1), task -> new Thread(task).start());
                RacingWriters.race(millrace.log(), 0);
                other.join();
            } else {
                try (ServerProcess one = racer(site, 0);
                        ServerProcess other = racer(site, 1)) {
                    assertThat(one.awaitExit()).as(one::output).isZero();
                    assertThat(other.awaitExit()).as(other::output).isZero();
                }
            }

            List<Event> events =
                    millrace.log().events(Filter.streams("writer-")).toList();
            int overtaken = 0;
            for (int i = 0; i < events.size(); i++) {
                RacingWriters.Decided decided = events.get(i).data(RacingWriters.Decided.class);
                for (int j = i - 1; j >= 0 && events.get(j).position().isAfter(decided.after()); j--) {
                    assertThat(RandomCriteria.matches(Criteria.of(decided.query()), events.get(j)))
                            .as("%s matches %s", events.get(j), decided)
                            .isFalse();
                    overtaken += events.get(j).data(RacingWriters.Decided.class).process() == decided.process() ? 0 : 1;
                }
            }
            System.out.printf(
                    "%s: %d conditions held, past %d events of the other process%n", stack, events.size(), overtaken);
            assertThat(overtaken).isPositive();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"EMBEDDED", "POSTGRES_ELASTICSEARCH", "FOUNDATIONDB"})
    void snapshotsAndCommandIdsOutliveTheProcess(Stack stack) {
        Site site = stack.fresh();
        int events = Project.isLongRun() ? 100_000 : 2_000;
        var folded = new AtomicInteger();
        Entity<Long> totals = Entity.of("total-", Long.class)
                .initially(() -> 0L)
                .on(Added.class, (sum, added) -> {
                    folded.incrementAndGet();
                    return sum + added.amount();
                });
        Consumer<Command> doubling = command ->
                command.append(totals, "1", new Added(command.load(totals, "1").intValue()));
        Position doubled;
        try (Millrace millrace = logOnly(site)) {
            for (int n = 0; n < events; n += 1_000) {
                millrace.log().append("total-1", Expected.any(), Collections.nCopies(1_000, new Added(1)));
            }
            doubled = millrace.decide("double", doubling);
        }
        folded.set(0);

        try (Millrace millrace = logOnly(site)) {
            assertThat(millrace.decide("double", doubling)).isEqualTo(doubled);
            assertThat(millrace.entity(totals).get("1")).contains(2L * events);
            assertThat(folded).hasValue(101);
        }
    }

    private Millrace logOnly(Site site) {
        return Millrace.builder()
                .name(site.name())
                .data(directory)
                .log(site.log())
                .start();
    }

    private ServerProcess racer(Site site, int process) {
        return new ServerProcess(
                        directory.resolve("racer-" + process),
                        "",
                        "-Dname=" + site.name(),
                        "-Dlog=" + site.log(),
                        "-Dprocess=" + process)
                .withMain(RacingWriters.class)
                .launch();
    }
}
