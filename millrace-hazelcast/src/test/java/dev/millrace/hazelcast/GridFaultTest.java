package dev.millrace.hazelcast;

import static dev.millrace.hazelcast.Members.eventually;
import static dev.millrace.hazelcast.Members.settle;
import static dev.millrace.testkit.contract.GridFixture.TOKEN;
import static dev.millrace.testkit.contract.GridFixture.numbered;
import static dev.millrace.testkit.contract.GridFixture.present;
import static dev.millrace.testsupport.Failures.assertFails;
import static dev.millrace.testsupport.Failures.assertOutage;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cluster.Cluster;
import dev.millrace.cluster.Group;
import dev.millrace.cluster.Member;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.failure.Service;
import dev.millrace.spi.grid.Grid;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.grid.MarkChange;
import dev.millrace.testkit.contract.GridFixture;
import dev.millrace.testsupport.FaultProxy;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GridFaultTest {
    private static final int DOCUMENTS = 2_000;

    private final Members members = new Members();

    @AfterEach
    void stop() {
        members.close();
    }

    @Test
    void marksEntriesAndIndexesFollowTheirPartitionsThroughJoinsAndGracefulStops() {
        Cluster first = members.add();
        GridFixture map = GridFixture.fresh(Grid.of(first)).load(numbered(DOCUMENTS));

        var joined = CompletableFuture.supplyAsync(() -> {
            Cluster second = members.add();
            settle(first, second);
            return second;
        });
        long batches = useUntilDone(map, joined, 0);
        GridFixture seenBySecond = GridFixture.open(Grid.of(joined.join()), map.name());
        long allBatches = useUntilDone(seenBySecond, CompletableFuture.runAsync(first::close), batches);

        assertThat(seenBySecond.keys("tag = 't3'")).hasSize(DOCUMENTS / 10);
        assertThat(seenBySecond.counts()).containsExactly((long) DOCUMENTS, 0L);
        assertThat(seenBySecond.map().marks(PartitionSet.ALL))
                .hasSize(Partitions.COUNT)
                .allSatisfy((partition, mark) -> assertThat(mark.ticket()).isEqualTo(allBatches));
        assertFails(Code.CLOSED, () -> map.get("k0"));
    }

    @Test
    void partitionsThatArriveAndDoNotFitAreDroppedWhole() {
        Cluster staying = members.add();
        Cluster leaving = members.add();
        settle(staying, leaving);
        Grid grid = Grid.of(staying);
        GridFixture map = GridFixture.fresh(grid).load(numbered(DOCUMENTS));
        long budget = map.map().census().orElseThrow().bytes() * 3 / 4;
        grid.limitTo(budget);

        leaving.close();
        settle(staying);

        Set<Integer> marked = map.map().marks(PartitionSet.ALL).keySet();
        assertThat(marked).hasSizeBetween(Partitions.COUNT / 2, Partitions.COUNT - 1);
        assertThat(grid.usage().get(0).bytes()).isLessThanOrEqualTo(budget);
        assertThat(PartitionSet.ALL.stream().boxed().flatMap(partition -> map.map().entries(partition).stream()))
                .containsExactlyInAnyOrderElementsOf(numbered(DOCUMENTS).stream()
                        .filter(entry -> marked.contains(Partitions.of(entry.key())))
                        .toList());
        assertThat(map.map().misindexed()).isEmpty();
    }

    @Test
    void afterACrashQueriesFailUntilTheLostPartitionsAreLoadedAgain() {
        Cluster survivor = members.add();
        Cluster victim = members.add();
        settle(survivor, victim);
        GridFixture map = GridFixture.fresh(Grid.of(survivor)).load(numbered(DOCUMENTS));
        PartitionSet kept = survivor.assignment().partitions();

        Members.crash(victim);

        eventually().until(() -> {
            try {
                assertThat(map.tryKeys("size >= 0")).isEmpty();
                return true;
            } catch (MillraceException e) {
                assertThat(e.code()).isEqualTo(Code.UNAVAILABLE);
                return false;
            }
        });
        settle(survivor);
        assertThat(map.map().marks(PartitionSet.ALL).keySet()).containsExactlyInAnyOrderElementsOf(kept);
        assertThat(map.put(TOKEN, numbered(DOCUMENTS)))
                .isSubsetOf(PartitionSet.ALL.minus(kept))
                .isNotEmpty();
        assertThat(map.load(numbered(DOCUMENTS)).keys("size >= 0")).hasSize(DOCUMENTS);
    }

    @Test
    void aCrashOfTheOldestInTheMiddleOfARebalanceLeavesEachPartitionWholeOrUnmarked() {
        Cluster oldest = members.add();
        GridFixture loaded = GridFixture.fresh(Grid.of(oldest)).load(numbered(DOCUMENTS));
        Cluster second = members.add();
        settle(oldest, second);
        Cluster third = members.add();
        eventually()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .until(() -> !third.assignment().partitions().isEmpty());

        Members.crash(oldest);
        settle(second, third);

        GridFixture map = GridFixture.open(Grid.of(third), loaded.name());
        Set<Integer> marked = map.map().marks(PartitionSet.ALL).keySet();
        List<GridEntry> whole = numbered(DOCUMENTS).stream()
                .filter(entry -> marked.contains(Partitions.of(entry.key())))
                .toList();
        assertThat(PartitionSet.ALL.stream().boxed().flatMap(partition -> map.map().entries(partition).stream()))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(whole);
        assertThat(map.load(numbered(DOCUMENTS)).keys("size >= 0")).hasSize(DOCUMENTS);
        assertThat(map.counts()).containsExactly((long) DOCUMENTS, 0L);
    }

    @Test
    void aFreezeFailsCallsAndItsHealingDiscardsTheJoiningSideAndMendsTheGroups() {
        Cluster one = members.addBehindProxy();
        Cluster two = members.addBehindProxy();
        List<Group> groups = List.of(one.join("g"), two.join("g"));
        settle(one, two);
        GridFixture map = GridFixture.fresh(Grid.of(one)).load(numbered(DOCUMENTS));
        Member oneBefore = one.self();

        members.setNetwork(FaultProxy.Mode.FREEZE);
        assertOutage(Code.UNAVAILABLE, Service.GRID, () -> map.map().census());
        settle(one);
        settle(two);
        groups.forEach(group -> assertThat(group.assignment().partitions()).isEqualTo(PartitionSet.ALL));
        map.load(numbered(DOCUMENTS)).put(TOKEN, List.of(present("one", 9, "{\"tag\":\"side\"}")));
        GridFixture.open(Grid.of(two), map.name())
                .load(numbered(DOCUMENTS))
                .put(TOKEN, List.of(present("two", 9, "{\"tag\":\"side\"}")));

        members.setNetwork(FaultProxy.Mode.PASS);
        settle(one, two);

        String stayed = one.self().equals(oneBefore) ? "one" : "two";
        assertThat(map.keys("tag = 'side'")).containsExactly(stayed);
        assertThat(map.keys("note IS NULL")).hasSize(DOCUMENTS + 1);
        assertThat(map.keys("size >= 0")).hasSize(DOCUMENTS);
        assertThat(map.counts()).containsExactly(DOCUMENTS + 1L, 0L);
        eventually()
                .untilAsserted(() -> assertThat(groups)
                        .allSatisfy(group -> assertThat(group.assignment().owners())
                                .isEqualTo(one.assignment().owners())));
    }

    /** Writes, changes marks and queries while something goes on; returns how many batches there then have been. */
    private static long useUntilDone(GridFixture map, CompletableFuture<?> change, long earlierBatches) {
        long batches = earlierBatches;
        do {
            long revision = ++batches + 1;
            List<GridEntry> rewritten = numbered(200).stream()
                    .map(entry -> present(entry.key(), revision, entry.body().toString()))
                    .toList();
            MarkChange tick = new MarkChange.TakeTicket(0);
            assertThat(map.put(TOKEN, rewritten)).isEmpty();
            assertThat(map.changeAll(tick)).hasSize(Partitions.COUNT);
            assertThat(map.get("k7")).isEqualTo(rewritten.get(7));
            assertThat(map.keys("size >= 0")).hasSize(DOCUMENTS);
            assertThat(map.keys("note IS NULL")).hasSize(DOCUMENTS);
        } while (!change.isDone());
        change.join();
        return batches;
    }
}
