package dev.millrace.acceptance.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.erasure.Erasure;
import dev.millrace.erasure.Erasures;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.log.Appended;
import dev.millrace.log.Direction;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.log.Version;
import dev.millrace.testsupport.MemoryGrid;
import dev.millrace.view.ViewControl;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One seed's worth of erasures, purges and retention in two sites, under crashes, freezes and splits, and then calm. */
final class ErasureStorm {
    private static final Set<Code> REFUSALS =
            Set.of(Code.UNAVAILABLE, Code.NOT_CAUGHT_UP, Code.INDEX_MISSING, Code.WRONG_STATE);
    private static final List<String> VIEWS = List.of("people", "everyone", "metrics", "prices");

    private final World world;
    private final List<World> sites;
    private final Random random;
    private final Erasures erasures;

    /** Each is at the index of its serial. */
    private final List<Written> written = new ArrayList<>();

    /** The position of the request that has erased each serial. */
    private final Map<Integer, Position> erased = new HashMap<>();

    /** What each site's consumer has passed on, less what it has been told is erased. */
    private final Map<World, Set<Integer>> passedOn = new HashMap<>();

    private int freezes;
    private int answered;
    private boolean calm;

    private record Written(int serial, String stream, String tag, Version version, Position position) {
        NewEvent event() {
            return eventOf(serial, tag);
        }
    }

    ErasureStorm(long seed) {
        world = new World(seed);
        sites = List.of(world, world.otherSite("east"));
        random = world.random;
        erasures = Visits.erasuresOf(world);
        world.retention.addAll(Visits.RETENTION);
    }

    /** Returns how many reads were answered during the storm. */
    int run() {
        sites.forEach(site -> {
            passedOn.put(site, new HashSet<>());
            join(site);
            join(site);
            site.agree();
        });
        world.runFor(Duration.ofSeconds(1));
        sites.forEach(site -> site.atCall = (member, call) -> disturb(site, member, call));
        turns(100);
        calmDown();
        assertSettled();
        return answered;
    }

    private static NewEvent eventOf(int serial, String tag) {
        return NewEvent.of(new Visits.Visited(serial)).withId("e" + serial).withTags(tag);
    }

    private void turns(int count) {
        for (int turn = 0; turn < count; turn++) {
            try {
                act(world.pick(sites), random.nextInt(100));
            } catch (MillraceException e) {
                if (!REFUSALS.contains(e.code())) {
                    throw e;
                }
            }
            for (int steps = random.nextInt(150); steps > 0; steps--) {
                world.step();
            }
        }
    }

    private void act(World site, int roll) {
        List<SimulatedMember> awake =
                site.members.stream().filter(SimulatedMember::isAwake).toList();
        if (awake.isEmpty()) {
            join(site);
        } else if (roll < 35) {
            IntStream.range(0, 3).forEach(any -> write());
        } else if (roll < 60) {
            assertReadsAreRight(world.pick(awake), world.log.head());
            answered++;
        } else if (roll < 68) {
            erase();
        } else if (roll < 72) {
            retryLate();
        } else if (roll < 86) {
            site.agree();
        } else if (roll < 94) {
            operate(world.pick(awake).views().control(world.pick(VIEWS)));
        } else if (roll < 97) {
            site.members.forEach(member -> member.useGrid(site.grid));
        } else {
            SimulatedMember apart = world.pick(awake);
            apart.useGrid(new MemoryGrid());
            apart.look();
        }
    }

    private void write() {
        String stream = world.pick(List.of("person-", "person-", "price-", "metric-")) + random.nextInt(4);
        String tag = (stream.startsWith("person-") ? "guest:" : "sensor:") + random.nextInt(5);
        Appended at = world.log.append(stream, Expected.any(), eventOf(written.size(), tag));
        written.add(new Written(written.size(), stream, tag, at.version(), at.position()));
    }

    private void erase() {
        String name = (random.nextBoolean() ? "person-" : "guest:") + random.nextInt(4);
        Erasure receipt = name.startsWith("person-") ? erasures.eraseStream(name) : erasures.eraseTag(name);
        int before = erased.size();
        written.stream()
                .filter(each -> each.stream.equals(name) || each.tag.equals(name))
                .forEach(each -> erased.putIfAbsent(each.serial, receipt.position()));
        assertThat(receipt.events()).isEqualTo(erased.size() - before);
        if (random.nextBoolean()) {
            erasures.purge();
        }
    }

    private void retryLate() {
        erased.keySet().stream()
                .map(written::get)
                .forEach(each -> assertThat(world.log
                                .append(each.stream, Expected.any(), each.event())
                                .appended())
                        .isZero());
    }

    private void operate(ViewControl control) {
        switch (random.nextInt(5)) {
            case 0, 1 -> control.rebuild();
            case 2, 3 -> control.rollback();
            default -> control.cancel();
        }
    }

    /** Other things may happen during each read, so it is held to what was so before it, and what is so after. */
    private void assertReadsAreRight(SimulatedMember member, Position after) {
        Position purged = world.log.reader().notices().floors().purgedThrough();
        String person = "person-" + random.nextInt(4);
        assertListing(Visits.serials(member, Visits.PEOPLE, person, after), person, after, after);
        assertListing(Visits.serials(member, Visits.EVERYONE, "all", after), "person-", after, purged);
        String price = "price-" + random.nextInt(4);
        int last = serialsOf(price, after).stream().reduce(-1, Math::max);
        assertThat(member.reader(Visits.PRICES, after)
                        .get(price)
                        .map(Visits.Visited::serial)
                        .orElse(-1))
                .as(price)
                .isGreaterThanOrEqualTo(last);
    }

    private void assertListing(List<Integer> found, String streams, Position after, Position goneUpTo) {
        assertThat(found)
                .as("%s after %s", streams, after)
                .isSorted()
                .doesNotHaveDuplicates()
                .containsAll(serialsOf(streams, after))
                .noneMatch(serial -> !erased.getOrDefault(serial, Position.END).isAfter(goneUpTo));
    }

    private List<Integer> serialsOf(String streams, Position upTo) {
        return written.stream()
                .filter(each -> each.stream.startsWith(streams)
                        && !each.position.isAfter(upTo)
                        && !erased.containsKey(each.serial))
                .map(Written::serial)
                .toList();
    }

    private void disturb(World site, SimulatedMember member, String call) {
        boolean writes =
                call.endsWith(".put") || call.contains(".write") || call.endsWith(".remove") || call.endsWith(".drop");
        int roll = random.nextInt(writes ? 500 : 12_000);
        if (roll < 6) {
            throw SimulatedMember.unavailable();
        } else if (roll < 7) {
            member.kill();
            site.grid.lose(PartitionSet.where(partition -> partition % 2 == 0));
        } else if (roll < 9 && freezes < 2 && member.isAwake()) {
            freezes++;
            member.frozenDuring(() -> {
                site.agree();
                turns(random.nextInt(6));
                world.runFor(Duration.ofSeconds(random.nextInt(4) == 0 ? 14 : 0));
            });
            freezes--;
        }
    }

    private void join(World site) {
        BiConsumer<SimulatedMember, String> disturbance = site.atCall;
        site.atCall = (member, call) -> {};
        Set<Integer> passed = passedOn.get(site);
        Visits.start(site)
                .consume(ConsumerDefinition.of("mirror")
                        .on(Visits.Visited.class, visit -> {
                            if (!calm && random.nextInt(10) == 0) {
                                var failure =
                                        new IllegalStateException("cannot pass on serial " + visit.serial() + ";");
                                failure.setStackTrace(new StackTraceElement[0]);
                                throw failure;
                            }
                            passed.add(visit.serial());
                        })
                        .onErasure(erasure -> passed.removeIf(serial -> erasure.streams()
                                .getOrDefault(written.get(serial).stream, List.of())
                                .contains(written.get(serial).version.value()))));
        site.atCall = disturbance;
    }

    private void calmDown() {
        calm = true;
        for (World site : sites) {
            site.atCall = (member, call) -> {};
            if (site.members.isEmpty()) {
                join(site);
            }
            site.members.forEach(member -> member.useGrid(site.grid));
            site.agree();
        }
        erasures.purge();
        // Long enough for the slowest retry and the slowest sweep.
        world.runFor(Duration.ofSeconds(50));
    }

    private void assertSettled() {
        Position head = world.log.head();
        assertThat(erasures.list(null, 1_000)).allMatch(receipt -> receipt.state() == Erasure.State.DONE);
        assertThat(world.logStore.read(Position.START, Direction.FORWARD, 4_096, 1 << 30))
                .filteredOn(event -> !event.erased() && !SystemStreams.has(event.stream()))
                .extracting(event -> event.data(Visits.Visited.class).serial())
                .containsExactlyInAnyOrderElementsOf(Stream.concat(
                                serialsOf("person-", head).stream(),
                                IntStream.range(0, 4)
                                        .boxed()
                                        .flatMap(
                                                n -> serialsOf("price-" + n, head).stream().reduce(Math::max).stream()))
                        .toList());
        for (World site : sites) {
            SimulatedMember member = site.members.get(0);
            assertThat(Visits.serials(member, Visits.EVERYONE, "all", head)).isEqualTo(serialsOf("person-", head));
            assertThat(member.reader(Visits.PEOPLE, head).search("").hits().stream()
                            .flatMap(hit -> hit.document().serials().stream()))
                    .containsExactlyInAnyOrderElementsOf(serialsOf("person-", head));
            assertThat(Visits.stored(site)).containsExactlyInAnyOrderElementsOf(serialsOf("person-", head));
            assertReadsAreRight(member, head);
            VIEWS.forEach(
                    view -> assertThat(member.views().control(view).verify().differences())
                            .as(view)
                            .isEmpty());
            assertThat(member.views().control("prices").verify().unchecked()).isZero();
            assertThat(passedOn.get(site)).containsAll(serialsOf("", head));
            assertThat(member.consumers().control("mirror").status().heldStreams())
                    .isZero();
        }
    }
}
