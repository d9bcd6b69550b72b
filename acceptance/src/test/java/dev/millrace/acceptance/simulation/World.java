package dev.millrace.acceptance.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.log.EventLog;
import dev.millrace.internal.removal.RetentionRule;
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
import java.util.concurrent.atomic.AtomicReference;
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
    final MemoryLog logStore;
    final EventLog log;
    final String site;
    final MemoryDocuments documents = new MemoryDocuments();
    final MemoryIndex search = new MemoryIndex();
    final MemoryGrid grid = new MemoryGrid();
    final List<SimulatedMember> members = new ArrayList<>();

    /** Is told of each call as, for example, {@code before DocumentTable.put}, and may throw or run the world on. */
    BiConsumer<SimulatedMember, String> atCall = (member, call) -> {};

    /** The rules that members apply. */
    final List<RetentionRule> retention;

    private final AtomicReference<Instant> now;
    private final List<World> sites;
    private int started;

    World(long seed) {
        this(
                new Random(seed),
                new MemoryLog(),
                "main",
                new ArrayList<>(),
                new AtomicReference<>(Instant.parse("2030-01-01T00:00:00Z")),
                new ArrayList<>());
    }

    private World(
            Random random,
            MemoryLog logStore,
            String site,
            List<RetentionRule> retention,
            AtomicReference<Instant> now,
            List<World> sites) {
        this.random = random;
        this.logStore = logStore;
        this.site = site;
        this.retention = retention;
        this.now = now;
        this.sites = sites;
        this.log = logStore.log(now::get);
        sites.add(this);
    }

    /** Returns another site, with stores of its own beside the same log. Its tasks run whenever this one's do. */
    World otherSite(String name) {
        return new World(random, logStore, name, retention, now, sites);
    }

    @Override
    public Instant instant() {
        return now.get();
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
        List<SimulatedTask> due = sites.stream()
                .flatMap(each -> each.members.stream())
                .flatMap(SimulatedMember::dueTasks)
                .toList();
        if (due.isEmpty()) {
            skip(Duration.ofMillis(50));
        } else {
            pick(due).step();
        }
    }

    /** Lets time pass in which no task runs. */
    void skip(Duration time) {
        now.set(instant().plus(time));
    }

    void runFor(Duration time) {
        Instant end = instant().plus(time);
        runUntil(() -> !instant().isBefore(end));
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
