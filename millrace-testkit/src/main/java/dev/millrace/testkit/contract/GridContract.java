package dev.millrace.testkit.contract;

import static dev.millrace.testkit.contract.GridFixture.LOADED;
import static dev.millrace.testkit.contract.GridFixture.NOW;
import static dev.millrace.testkit.contract.GridFixture.SCHEMA;
import static dev.millrace.testkit.contract.GridFixture.TOKEN;
import static dev.millrace.testkit.contract.GridFixture.entry;
import static dev.millrace.testkit.contract.GridFixture.numbered;
import static dev.millrace.testkit.contract.GridFixture.present;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Document.State;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.plan.QueryPlans;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.query.Query;
import dev.millrace.spi.grid.Census;
import dev.millrace.spi.grid.Grid;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.grid.GridUsage;
import dev.millrace.spi.grid.Mark;
import dev.millrace.spi.grid.MarkChange;
import dev.millrace.view.Revision;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every {@link Grid} must do. */
public abstract class GridContract {
    /** Returns the grid, which the tests may share. */
    protected abstract Grid grid();

    private GridFixture loaded(GridEntry... entries) {
        return GridFixture.fresh(grid()).load(List.of(entries));
    }

    @Test
    void aPartitionWithoutAMarkTakesAndAnswersNothing() {
        GridFixture fresh = GridFixture.fresh(grid());

        assertThat(fresh.put(TOKEN, List.of(present("a", 1, "{}")))).containsExactly(Partitions.of("a"));
        assertThat(fresh.map().replace("a", null, present("a", 1, "{}"))).isFalse();
        assertThat(fresh.changeAll(new MarkChange.Loaded(TOKEN, LOADED))).isEmpty();
        assertThat(fresh.map().marks(PartitionSet.ALL)).isEmpty();
        assertThat(fresh.map().get("a", Position.START)).isEmpty();
        assertThat(fresh.tryKeys("size > 0")).isEmpty();
        assertThat(fresh.map().entries(Partitions.of("a"))).isEmpty();
    }

    @Test
    void everyKindOfChangeReachesItsOwnPartitionOnly() {
        GridMap map = loaded().map();
        Mark before = new Mark(TOKEN, true, LOADED, 0, 0, Position.START);
        Map<Integer, MarkChange> changes = Map.of(
                0,
                new MarkChange.Advance(TOKEN, LOADED, new Position(11, 3)),
                1,
                new MarkChange.TakeTicket(50),
                2,
                new MarkChange.RaiseFloor(TOKEN, 9),
                3,
                new MarkChange.Unload(8),
                4,
                new MarkChange.Reflect(TOKEN, new Position(12, 1)),
                255,
                new MarkChange.Plant(9));

        Map<Integer, Mark> changed = map.change(changes);

        assertThat(changed).hasSameSizeAs(changes).isEqualTo(map.marks(PartitionSet.of(changes.keySet())));
        changes.forEach((partition, change) -> assertThat(changed).containsEntry(partition, change.apply(before)));
        assertThat(map.marks(PartitionSet.of(5))).isEqualTo(Map.of(5, before));
    }

    @Test
    void anEntryComesBackAsItWasWritten() {
        var written = new GridEntry(
                "é/😀 #",
                new Revision(Long.MAX_VALUE),
                new Position(Long.MAX_VALUE, 65_535),
                State.PRESENT,
                Json.parse("{\"size\":1.50,\"note\":\"\\u0000\"}"),
                NOW.plusNanos(1),
                "\"tag\"");
        GridFixture map = loaded(written);

        assertThat(map.get(written.key())).isEqualTo(written);
        assertThat(map.map().entries(Partitions.of(written.key()))).containsExactly(written);
        assertThat(map.get("absent")).isNull();
    }

    @Test
    void aLateWriteNeitherLowersARevisionNorUndoesADeletion() {
        GridEntry tombstone = entry("a", 3, State.DELETED, "null");
        GridFixture map = loaded(tombstone);

        assertThat(map.put(TOKEN, List.of(present("a", 2, "{\"size\":1}")))).isEmpty();
        assertThat(map.put(TOKEN, List.of(present("a", 3, "{\"size\":1}")))).isEmpty();

        assertThat(map.get("a")).isEqualTo(tombstone);
        assertThat(map.keys("size = 1")).isEmpty();
    }

    @Test
    void aWriteNeedsThePresentTokenAndARevisionAtTheFloor() {
        GridFixture map = loaded();
        map.changeAll(new MarkChange.RaiseFloor(TOKEN, 5));

        assertThat(map.put(TOKEN + 1, List.of(present("a", 9, "{}")))).containsExactly(Partitions.of("a"));
        assertThat(map.put(TOKEN, List.of(present("a", 4, "{}"), present("b", 5, "{}"))))
                .containsExactly(Partitions.of("a"));

        assertThat(map.get("a")).isNull();
        assertThat(map.get("b")).isNotNull();
    }

    @Test
    void aQueryNeedsEveryPartitionAndAKeyOnlyItsOwn() {
        GridFixture map = loaded(present("a", 1, "{\"tag\":\"x\"}"));
        assertThat(map.map().get("a", LOADED.next())).isEmpty();
        assertThat(map.map().run(QueryPlans.page(SCHEMA, Query.all()), LOADED.next(), NOW))
                .isEmpty();

        map.map().change(Map.of(Partitions.of("b"), new MarkChange.Unload(TOKEN + 1)));

        assertThat(map.get("a")).isNotNull();
        assertThat(map.map().get("b", Position.START)).isEmpty();
        assertThat(map.tryKeys("tag = 'x'")).isEmpty();
        assertThat(map.tryKeys("note IS NULL")).isEmpty();
    }

    @Test
    void queriesSeeNeitherDeletedNorParkedNorExpiredEntries() {
        String body = "{\"tag\":\"x\"}";
        GridFixture map = loaded(
                present("present", 1, body),
                entry("deleted", 1, State.DELETED, "null"),
                entry("parked", 1, State.PARKED, body),
                new GridEntry("expired", new Revision(1), Position.START, State.PRESENT, Json.parse(body), NOW, null),
                new GridEntry(
                        "expiring",
                        new Revision(1),
                        Position.START,
                        State.PRESENT,
                        Json.parse(body),
                        NOW.plusNanos(1),
                        null));

        assertThat(map.keys("tag = 'x'")).containsExactly("expiring", "present");
        assertThat(map.keys("note IS NULL")).containsExactly("expiring", "present");
        assertThat(map.keys("__key IN ('present', 'expired', 'parked', 'absent')"))
                .containsExactly("present");
    }

    @Test
    void theCensusAndTheProblemsFollowEachWrite() {
        GridEntry misfit = present("misfit", 1, "{\"size\":\"large\"}");
        GridEntry parked = entry("parked", 1, State.PARKED, "\"why\"");
        GridFixture map = loaded(present("fine", 1, "{}"), misfit, parked);
        assertThat(map.counts()).containsExactly(2L, 2L);
        assertThat(PartitionSet.ALL.stream().boxed().flatMap(partition -> map.map().problems(partition).stream()))
                .containsExactlyInAnyOrder(misfit, parked);

        map.put(TOKEN, List.of(present("misfit", 2, "{\"size\":1}"), entry("fine", 2, State.DELETED, "null")));

        assertThat(map.counts()).containsExactly(1L, 1L);
        assertThat(map.map()
                        .run(QueryPlans.page(SCHEMA, Query.where("size = 9")), LOADED, NOW)
                        .orElseThrow()
                        .problems())
                .isEqualTo(1);
    }

    @Test
    void replacingIgnoresTheOrderOfRevisionsButNotWhatWasSeen() {
        GridFixture map = loaded(present("a", 5, "{\"tag\":\"old\"}"));
        GridEntry lower = present("a", 2, "{\"tag\":\"new\"}");

        assertThat(map.map().replace("a", null, lower)).isFalse();
        assertThat(map.map().replace("a", new Revision(4), lower)).isFalse();
        assertThat(map.map().replace("a", new Revision(5), lower)).isTrue();
        assertThat(map.keys("tag = 'new'")).containsExactly("a");
        assertThat(map.keys("tag = 'old'")).isEmpty();

        assertThat(map.map().replace("a", new Revision(2), null)).isTrue();
        assertThat(map.keys("tag = 'new'")).isEmpty();
        assertThat(map.map().census()).contains(Census.EMPTY);
    }

    @Test
    void evictionTakesTombstonesAndThenTheOldestButNothingAtTheFloor() {
        GridFixture map = loaded(
                present("r1", 1, "{}"),
                present("r2", 2, "{}"),
                present("r3", 3, "{}"),
                entry("r4", 4, State.DELETED, "null"),
                present("r5", 5, "{}"),
                entry("r6", 6, State.DELETED, "null"));
        map.changeAll(new MarkChange.RaiseFloor(TOKEN, 5));

        map.map().trim(PartitionSet.ALL, Long.MAX_VALUE);
        assertThat(map.get("r4")).isNull();
        map.map().trim(PartitionSet.ALL, 3);
        assertThat(map.keys("note IS NULL")).containsExactly("r3", "r5");
        map.map().trim(PartitionSet.ALL, 0);
        assertThat(map.keys("note IS NULL")).containsExactly("r5");
        assertThat(map.get("r6")).isNotNull();
    }

    @Test
    void bytesAreCountedAsCoreCountsThemAndFreedWithTheirEntries() {
        List<GridEntry> entries = numbered(100);
        GridFixture map = GridFixture.fresh(grid()).load(entries);
        long bytes = entries.stream()
                .mapToLong(entry -> Census.of(entry, SCHEMA).bytes())
                .sum();
        assertThat(map.map().census()).contains(new Census(100, 0, bytes));
        assertThat(usageOf(map)).isEqualTo(new GridUsage.MapUsage(bytes, Partitions.COUNT, 0));

        grid().destroy(map.name());

        assertThat(usageOf(map)).isEqualTo(GridUsage.MapUsage.NONE);
    }

    @Test
    void anEvictedMapHoldsTakesAndAnswersNothingUntilItIsReadmitted() {
        GridFixture map = GridFixture.fresh(grid()).load(numbered(100));

        grid().evict(map.name());

        assertThat(usageOf(map)).isEqualTo(new GridUsage.MapUsage(0, 0, Partitions.COUNT));
        for (MarkChange change : List.of(
                new MarkChange.Plant(TOKEN),
                new MarkChange.Loaded(0, LOADED),
                new MarkChange.Unload(TOKEN),
                new MarkChange.TakeTicket(1),
                new MarkChange.Reflect(0, LOADED))) {
            assertThat(map.changeAll(change).values()).containsOnly(Mark.EVICTED);
        }
        assertThat(map.put(0, List.of(present("a", Long.MAX_VALUE, "{}")))).containsExactly(Partitions.of("a"));
        assertThat(map.map().replace("a", null, present("a", 1, "{}"))).isFalse();
        assertThat(map.map().get("k1", Position.START)).isEmpty();
        assertThat(map.map().census()).isEmpty();
        assertThat(map.tryKeys("size >= 0")).isEmpty();

        grid().readmit(map.name());

        assertThat(map.map().marks(PartitionSet.ALL)).isEmpty();
        assertThat(map.load(numbered(1)).keys("size >= 0")).containsExactly("k0");
        grid().readmit(map.name());
        assertThat(map.keys("size >= 0")).containsExactly("k0");
    }

    @Test
    void aWritePastTheBudgetIsRefusedAndOneThatShrinksIsNot() {
        String large = "{\"text\":\"" + "x".repeat(1_000) + "\"}";
        GridFixture map = GridFixture.fresh(grid())
                .load(IntStream.range(0, 100)
                        .mapToObj(i -> present("k" + i, 1, large))
                        .toList());
        grid().limitTo(0);
        try {
            assertThatThrownBy(() -> map.put(
                            TOKEN,
                            IntStream.range(100, 200)
                                    .mapToObj(i -> present("k" + i, 1, large))
                                    .toList()))
                    .isInstanceOfSatisfying(
                            MillraceException.class, e -> assertThat(e.code()).isEqualTo(Code.STORAGE_FULL));
            assertThat(map.put(
                            TOKEN,
                            IntStream.range(0, 100)
                                    .mapToObj(i -> present("k" + i, 2, "{}"))
                                    .toList()))
                    .isEmpty();
        } finally {
            grid().limitTo(Runtime.getRuntime().maxMemory() / 2);
        }
    }

    private GridUsage.MapUsage usageOf(GridFixture map) {
        return grid().usage().stream()
                .map(member -> member.of(map.name()))
                .reduce(GridUsage.MapUsage.NONE, GridUsage.MapUsage::plus);
    }

    @Test
    void aDestroyedMapHasNoMarksAndALateMemberFindsItEmpty() {
        GridFixture map = GridFixture.fresh(grid()).load(numbered(100));
        GridFixture other = GridFixture.fresh(grid()).load(numbered(100));
        assertThat(grid().maps()).contains(map.name(), other.name());

        grid().destroy(map.name());

        assertThat(grid().maps()).contains(other.name()).doesNotContain(map.name());
        assertThat(map.tryKeys("size >= 0")).isEmpty();
        assertThat(other.keys("size >= 0")).hasSize(100);
        assertThat(map.load(numbered(1)).keys("size >= 0")).containsExactly("k0");
        assertThat(grid().maps()).contains(map.name());
    }

    @Test
    void anIndexNeverChangesAnAnswer() {
        long seed = ThreadLocalRandom.current().nextLong();
        var cases = new RandomCases(new Random(seed));
        GridFixture map = loaded();
        map.put(TOKEN, cases.entries(1));
        List<GridEntry> entries = cases.entries(2);
        map.put(TOKEN, entries);

        for (int i = 0; i < 150; i++) {
            String condition = cases.condition(2);
            assertThat(map.keys(condition))
                    .as("seed %d: %s", seed, condition)
                    .isEqualTo(RandomCases.passing(entries, condition));
        }
        assertThat(map.map().misindexed()).as("seed %d", seed).isEmpty();
    }

    @Test
    void anEntryThatIsReplacedDuringAQueryIsSeenOnce() {
        GridFixture map = loaded();
        List<String> bodies = List.of("{\"tag\":\"a\",\"size\":1}", "{\"tag\":\"b\",\"size\":2}");
        IntConsumer write = revision -> map.put(
                TOKEN,
                IntStream.range(0, 200)
                        .mapToObj(i -> present("k" + i, revision, bodies.get((i + revision) % 2)))
                        .toList());
        write.accept(1);

        var writer = CompletableFuture.runAsync(() -> IntStream.range(2, 40).forEach(write));
        do {
            for (String condition :
                    List.of("tag IN ('a', 'b')", "tag = 'a' OR size = 2", "size BETWEEN 1 AND 2", "note IS NULL")) {
                assertThat(map.keys(condition)).as(condition).hasSize(200).doesNotHaveDuplicates();
            }
            assertThat(map.map().misindexed()).isEmpty();
        } while (!writer.isDone());
        writer.join();
    }
}
