package dev.millrace.acceptance.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.consumer.ConsumerControl;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.StreamId;
import dev.millrace.testsupport.MemoryGrid;
import dev.millrace.view.Part;
import dev.millrace.view.View;
import dev.millrace.view.ViewControl;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One seed's worth of writes, reads, operations and faults, and then calm. */
final class Storm {
    private static final Set<Code> REFUSALS =
            Set.of(Code.UNAVAILABLE, Code.NOT_CAUGHT_UP, Code.INDEX_MISSING, Code.WRONG_STATE);
    private static final int TURNS = 120;
    private static final int ACCOUNTS = 12;
    private static final int MOST_MEMBERS = 4;

    private final World world;
    private final Random random;
    private final Ledger ledger;
    private final Checks checks;

    /** For each stream, how many of its events the consumer has handled. */
    private final Map<StreamId, Long> handled = new HashMap<>();

    private final List<String> outOfOrder = new ArrayList<>();
    /** A reset deletes the holds that an earlier catalog names, so the catalog then goes back only with its tables. */
    private final boolean resetsConsumer;

    private Backup backup;
    private int version = 1;
    private int readsUnderWay;
    private int freezes;
    private int answered;
    private boolean calm;

    Storm(long seed) {
        world = new World(seed);
        random = world.random;
        resetsConsumer = seed % 2 == 1;
        ledger = new Ledger(world.log);
        checks = new Checks(world, ledger);
    }

    /** Returns how many reads were answered during the storm. */
    int run() {
        join();
        join();
        world.agree();
        backup = new Backup(world, ledger);
        world.search.writeHistoryInOneStep(random.nextBoolean());
        world.atCall = this::disturb;
        turns(TURNS);
        calmDown();
        checks.assertSettled();
        assertThat(outOfOrder)
                .as("events that the consumer got before an earlier one of their stream")
                .isEmpty();
        for (Event event : world.log
                .readAll(Filter.ALL, Range.<Position>forward().limit(4_096))
                .events()) {
            assertThat(handled.getOrDefault(event.stream(), 0L))
                    .as("handled of " + event.stream())
                    .isGreaterThan(event.version().value());
        }
        return answered;
    }

    private void turns(int count) {
        for (int turn = 0; turn < count; turn++) {
            try {
                act(random.nextInt(100));
            } catch (MillraceException e) {
                if (!REFUSALS.contains(e.code())) {
                    throw e;
                }
            }
            for (int steps = random.nextInt(25); steps > 0; steps--) {
                world.step();
            }
        }
    }

    private void act(int roll) {
        List<SimulatedMember> awake =
                world.members.stream().filter(SimulatedMember::isAwake).toList();
        if (awake.isEmpty() || (roll < 2 && world.members.size() < MOST_MEMBERS)) {
            join();
        } else if (roll < 35) {
            write();
        } else if (roll < 65) {
            readsUnderWay++;
            try {
                read(world.pick(awake));
            } finally {
                readsUnderWay--;
            }
        } else if (roll < 80) {
            world.pick(awake).look();
        } else if (roll < 83) {
            backup = new Backup(world, ledger);
        } else if (roll < 85) {
            restore();
        } else if (roll < 92) {
            operate(world.pick(awake));
        } else {
            strike(world.pick(awake));
        }
    }

    private void write() {
        for (int count = 1 + random.nextInt(4); count > 0; count--) {
            int roll = random.nextInt(100);
            Object event = roll < 1
                    ? new Ledger.Garbled()
                    : roll < 15 ? new Ledger.Closed() : roll < 25 ? new Ledger.Audited() : new Ledger.Deposited(roll);
            ledger.append(random.nextInt(10) == 0 ? "other" : anAccount(), event);
        }
    }

    private void read(SimulatedMember member) {
        List<Position> positions = ledger.positions();
        Position after = positions.get(Math.max(0, positions.size() - 1 - random.nextInt(12)));
        switch (random.nextInt(4)) {
            case 0 -> checks.assertKeyIsRight(member, random.nextInt(4) == 0 ? Ledger.BANK : anAccount(), after);
            case 1 -> checks.assertQueryIsComplete(member, after);
            case 2 -> checks.assertSqlIsComplete(member, after);
            default -> checks.assertSearchIsComplete(member, after);
        }
        answered++;
    }

    private void operate(SimulatedMember member) {
        Part part = world.pick(List.of(Part.values()));
        switch (random.nextInt(resetsConsumer ? 11 : 10)) {
            case 10 -> rewindConsumer(member);
            case 0 -> member.control().rebuild();
            case 1 -> member.control().reindex();
            case 2, 3 -> member.control().rollback();
            case 4 -> member.control().cancel();
            case 5 -> member.control().switchOver();
            case 6 -> member.views().apply(Ledger.view(++version));
            case 7 -> member.control().pause(part);
            default -> member.control().resume(part);
        }
    }

    /** Going back must lose nothing that is held or unread. */
    private void rewindConsumer(SimulatedMember member) {
        ConsumerControl audit = member.consumers().control("audit");
        Position passed = audit.status().position();
        audit.reset(world.pick(Stream.concat(
                        Stream.of(Position.START), ledger.positions().stream().filter(passed::isAfter))
                .toList()));
    }

    private void strike(SimulatedMember member) {
        switch (random.nextInt(11)) {
            case 0, 1 -> losePartitions();
            case 2 -> split(List.of(member));
            case 7 ->
                split(world.members.stream()
                        .filter(other -> other.isAwake() && !other.equals(member))
                        .toList());
            // A document counts some 250 bytes, so the view may fit, alone or beside a build, or not at all.
            case 8, 9 -> world.grid.limitTo(random.nextInt(10_000));
            case 3, 4, 5 -> world.members.forEach(each -> each.useGrid(world.grid));
            case 6 -> crash(member);
            default ->
                world.search.identities().keySet().stream().sorted().findFirst().ifPresent(world.search::drop);
        }
    }

    private static void split(List<SimulatedMember> side) {
        var grid = new MemoryGrid();
        side.forEach(member -> member.useGrid(grid));
        side.forEach(SimulatedMember::look);
    }

    /** The log never goes back alone, which stops everything; nor under a read, which could then be of either history. */
    private void restore() {
        switch (random.nextInt(readsUnderWay == 0 ? 7 : 5)) {
            case 0 -> backup.restore(Backup.Part.SEARCH);
            case 1 -> backup.restore(resetsConsumer ? Backup.Part.DOCUMENT_STORE : Backup.Part.CATALOG);
            case 2 -> backup.restore(Backup.Part.VIEW_TABLES);
            case 3 -> backup.restore(Backup.Part.DOCUMENT_STORE);
            case 4 -> backup.restore(Backup.Part.DOCUMENT_STORE, Backup.Part.SEARCH);
            case 5 -> backup.restore(Backup.Part.LOG, Backup.Part.DOCUMENT_STORE);
            default -> backup.restore(Backup.Part.LOG, Backup.Part.DOCUMENT_STORE, Backup.Part.SEARCH);
        }
        handled.replaceAll((stream, count) -> Math.min(
                count,
                world.log
                        .last(stream.value())
                        .map(last -> last.version().value() + 1)
                        .orElse(0L)));
    }

    private void disturb(SimulatedMember member, String call) {
        // The calls that write are few, and they are where the harm can be done.
        boolean writes = call.endsWith(".put") || call.contains(".write") || call.endsWith(".replace");
        int roll = random.nextInt(writes ? 150 : 3_000);
        if (roll < 6) {
            throw SimulatedMember.unavailable();
        } else if (roll < 7) {
            crash(member);
        } else if (roll < 9) {
            losePartitions();
        } else if (roll < 12 && freezes < 2 && member.isAwake()) {
            freezes++;
            member.frozenDuring(() -> {
                world.agree();
                turns(random.nextInt(12));
            });
            freezes--;
        }
    }

    private void crash(SimulatedMember member) {
        member.kill();
        losePartitions();
    }

    private void losePartitions() {
        int first = random.nextInt(Partitions.COUNT);
        world.grid.lose(PartitionSet.where(partition -> Math.floorMod(partition - first, Partitions.COUNT) < 48));
    }

    /** A start is not disturbed: one that fails is a crash, and those are injected later. */
    private void join() {
        BiConsumer<SimulatedMember, String> disturbance = world.atCall;
        world.atCall = (member, call) -> {};
        SimulatedMember member = world.start(
                IntStream.rangeClosed(1, version).mapToObj(Ledger::view).toArray(View[]::new));
        member.consume(ConsumerDefinition.of("audit", Filter.ALL, this::handle).threads(2));
        world.atCall = disturbance;
    }

    private void handle(Event event) {
        if (!calm && random.nextInt(8) == 0) {
            var failure = new IllegalStateException("the handler's own service is down");
            // Its stack would fill the test's log.
            failure.setStackTrace(new StackTraceElement[0]);
            throw failure;
        }
        if (event.version().value() > handled.getOrDefault(event.stream(), 0L)) {
            outOfOrder.add(event.stream() + " " + event.version());
        }
        handled.merge(event.stream(), event.version().value() + 1, Math::max);
    }

    private void calmDown() {
        calm = true;
        world.members.forEach(SimulatedMember::reconnect);
        world.atCall = (member, call) -> {};
        join();
        world.members.forEach(member -> member.useGrid(world.grid));
        ViewControl control = world.members.get(0).control();
        List.of(Part.values()).forEach(control::resume);
        world.agree();
        // Long enough for the slowest retry and the slowest sweep.
        world.runFor(Duration.ofSeconds(35));
    }

    private String anAccount() {
        return "account-" + random.nextInt(ACCOUNTS);
    }
}
