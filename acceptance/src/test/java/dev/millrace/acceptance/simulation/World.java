package dev.millrace.acceptance.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.log.Log;
import dev.millrace.testsupport.MemoryDocuments;
import dev.millrace.testsupport.MemoryGrid;
import dev.millrace.testsupport.MemoryIndex;
import dev.millrace.testsupport.MemoryLog;
import dev.millrace.view.View;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;

/**
 * A cluster of the real engine on stores in memory, run by one thread from one seed.
 *
 * <p>Every call that a member makes to a store is a point at which the world may step in: to fail the call before or
 * after it takes effect, to kill the member, or to freeze it there while everything else goes on.
 */
final class World implements InstantSource {
    final Random random;
    final MemoryLog logStore = new MemoryLog();
    final Log log = logStore.log(this);
    final MemoryDocuments documents = new MemoryDocuments();
    final MemoryIndex search = new MemoryIndex();
    final MemoryGrid grid = new MemoryGrid();
    final List<SimulatedMember> members = new ArrayList<>();

    /** Is told of each call as, for example, {@code before DocumentTable.put}, and may throw or run the world on. */
    BiConsumer<SimulatedMember, String> atCall = (member, call) -> {};

    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private int started;

    World(long seed) {
        this.random = new Random(seed);
    }

    @Override
    public Instant instant() {
        return now;
    }

    /** Starts a member, which the others do not hear of until they {@linkplain SimulatedMember#look look}. */
    SimulatedMember start(View<?>... views) {
        var member = new SimulatedMember(this, "m" + ++started);
        members.add(member);
        member.start(List.of(views));
        return member;
    }

    void agree() {
        members.forEach(SimulatedMember::look);
    }

    /** Has something happen once, the next time that a member gets to a call. */
    void onceAt(SimulatedMember victim, String call, Runnable action) {
        atCall = (member, made) -> {
            if (member.equals(victim) && made.equals(call)) {
                atCall = (anyone, any) -> {};
                action.run();
            }
        };
    }

    /** Runs one step of a task that is due, or else lets a little time pass. */
    void step() {
        List<SimulatedTask> due =
                members.stream().flatMap(SimulatedMember::dueTasks).toList();
        if (due.isEmpty()) {
            now = now.plusMillis(50);
        } else {
            pick(due).step();
        }
    }

    /** Lets time pass in which no task runs. */
    void skip(Duration time) {
        now = now.plus(time);
    }

    void runFor(Duration time) {
        Instant end = now.plus(time);
        runUntil(() -> !now.isBefore(end));
    }

    void runUntil(BooleanSupplier condition) {
        for (int steps = 0; !condition.getAsBoolean(); steps++) {
            assertThat(steps).as("steps taken without the world settling").isLessThan(200_000);
            step();
        }
    }

    void settle() {
        agree();
        runFor(Duration.ofSeconds(5));
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
