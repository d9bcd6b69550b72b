package dev.millrace.acceptance.collection;

import static dev.millrace.acceptance.collection.Item.ITEMS;
import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.collection.DocumentCollection;
import dev.millrace.collection.Entry;
import dev.millrace.collection.Expiry;
import dev.millrace.collection.Put;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.collection.CollectionEngine;
import dev.millrace.internal.plan.Statement;
import dev.millrace.query.Cache;
import dev.millrace.query.Field;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The rules that keep the grid equal to the store, each under the schedule that would break it. */
class MirroringTest {
    private final Rig rig = new Rig();

    @Test
    void aCollectionIsReadFromTheStoreUntilItHasLoaded() {
        IntStream.range(0, 5_000).forEach(n -> rig.writeElsewhere("k" + n, Item.of(n)));

        CollectionEngine engine = rig.start(ITEMS);

        Statement count = Statement.parse("SELECT count(*) FROM items", List.of());
        Statement explain = Statement.parse("EXPLAIN SELECT count(*) FROM items", List.of());
        assertThat(engine.reasonsNotReady()).isEmpty();
        assertThat(engine.collection("items", Item.class).get("k1")).isPresent();
        assertThat(engine.sql(count).rows()).hasToString("[[5000]]");
        assertThat(engine.sql(explain).rows().get(0)).containsExactly("scan of items in the document store");

        rig.settle();

        assertThat(rig.keysHeld()).hasSize(5_000);
        assertThat(engine.sql(explain).rows().get(0)).containsExactly("full scan of items");
    }

    @Test
    void aSmallCollectionIsLoadedBeforeTheMemberIsReady() {
        CollectionEngine engine = rig.start(ITEMS);

        assertThat(engine.reasonsNotReady()).containsExactly("collection items is loading");

        rig.settle();

        assertThat(engine.reasonsNotReady()).isEmpty();
    }

    @Test
    void aCollectionThatOutgrowsTheGridLeavesItAndReturnsOnceItHasShrunk() {
        rig.grid.limitTo(50_000);
        DocumentCollection<Item> items = loaded(ITEMS);

        for (int n = 0; n < 500; n++) {
            items.put("k" + n, Item.of(n));
            assertThat(items.get("k" + n).map(Entry::document)).contains(Item.of(n));
        }
        rig.settle();

        assertThat(rig.keysHeld()).isEmpty();
        assertThat(rig.meters.get("millrace.collection.cached").gauge().value()).isZero();
        assertThat(items.query(Query.all().limit(1_000)).documents()).hasSize(500);

        IntStream.range(10, 500).forEach(n -> items.delete("k" + n));
        rig.now = rig.now.plusSeconds(60);
        rig.settle();

        assertThat(rig.keysHeld()).hasSize(10);
        assertThat(rig.meters.get("millrace.collection.cached").gauge().value()).isOne();
    }

    @Test
    void aCollectionWithoutACacheIsNeverInTheGrid() {
        DocumentCollection<Item> items = loaded(ITEMS.cache(Cache.NONE));

        items.put("a", Item.of(1));
        rig.settle();

        assertThat(rig.keysHeld()).isEmpty();
        assertThat(items.get("a").map(Entry::document)).contains(Item.of(1));
        assertThat(items.query(Query.all()).documents()).containsExactly(new Keyed<>("a", Item.of(1)));
    }

    @Test
    void aSlowReadOfTheStoreDoesNotBringBackWhatWasDeletedAndPurgedMeanwhile() {
        DocumentCollection<Item> items = loaded(ITEMS);
        rig.beforeNext("GridMap.put", () -> {
            items.delete("a");
            rig.now = rig.now.plusSeconds(3_600);
            rig.settle();
            rig.now = rig.now.plusSeconds(3_600);
            rig.settle();
            assertThat(rig.keysHeld()).isEmpty();
        });

        items.put("a", Item.of(1));

        assertThat(Item.inGrid(items)).isEmpty();
    }

    @Test
    void aLoadDoesNotUndoAWriteThatOvertookIt() {
        rig.writeElsewhere("changed", Item.of(1));
        rig.writeElsewhere("deleted", Item.of(1));
        CollectionEngine engine = rig.start(ITEMS);
        DocumentCollection<Item> items = engine.collection("items", Item.class);
        rig.tasks.forEach(Rig.Step::step);
        rig.beforeNext("GridMap.put", () -> {
            items.put("changed", Item.of(2));
            items.delete("deleted");
        });

        Rig.Step upkeepAlone = rig.tasks.get(0);
        IntStream.range(0, 20).forEach(step -> upkeepAlone.step());

        assertThat(Item.inGrid(items)).isEqualTo(Map.of("changed", Item.of(2)));
    }

    @Test
    void theFeedHealsACrashBetweenStoreAndGrid() {
        DocumentCollection<Item> items = loaded(ITEMS);
        rig.beforeNext("GridMap.change", () -> {
            throw new MillraceException(Code.UNAVAILABLE, "the writer has crashed");
        });
        assertFails(Code.UNAVAILABLE, () -> items.put("a", Item.of(1)));
        assertThat(Item.inGrid(items)).isEmpty();

        rig.settle();

        assertThat(Item.inGrid(items)).containsOnlyKeys("a");
    }

    @Test
    void aMissOrAFreshGetAsksTheStoreAndMendsTheGrid() {
        DocumentCollection<Item> items = loaded(ITEMS);
        items.put("stale", Item.of(1));
        rig.writeElsewhere("stale", Item.of(2));
        rig.writeElsewhere("new", Item.of(3));

        assertThat(items.get("stale").map(Entry::document)).contains(Item.of(1));
        assertThat(items.getFresh("stale").map(Entry::document)).contains(Item.of(2));
        assertThat(items.get("new").map(Entry::document)).contains(Item.of(3));
        assertThat(items.get("absent")).isEmpty();

        assertThat(Item.inGrid(items)).isEqualTo(Item.inStore(items));
        assertThat(rig.keysHeld()).doesNotContain("absent");
    }

    @Test
    void whatVanishedWhileNobodyFollowedTheFeedIsDropped() {
        CollectionEngine first = rig.start(ITEMS);
        rig.settle();
        DocumentCollection<Item> items = loaded(ITEMS);
        items.putAll(List.of(Put.of("kept", Item.of(1)), Put.of("vanished", Item.of(2))));
        first.close();
        rig.store.delete("vanished");

        rig.settle();

        assertThat(Item.inGrid(items)).containsOnlyKeys("kept");
    }

    @Test
    void aMemberThatJoinsLoadsNothingAndALostPartitionIsLoadedAlone() {
        loaded(ITEMS).put("a", Item.of(1));

        DocumentCollection<Item> joined = loaded(ITEMS);
        assertThat(loads()).isEqualTo(Partitions.COUNT);

        rig.grid.lose(PartitionSet.of(Partitions.of("a")));
        rig.settle();
        assertThat(loads()).isEqualTo(Partitions.COUNT + 1);
        assertThat(Item.inGrid(joined)).containsOnlyKeys("a");
    }

    @Test
    void aQueryDoesNotLeaveOutALostPartition() {
        DocumentCollection<Item> items = loaded(ITEMS);
        items.put("a", Item.of(1));

        rig.grid.lose(PartitionSet.of(Partitions.of("a")));

        assertThat(items.query(Query.all()).documents()).containsExactly(new Keyed<>("a", Item.of(1)));
    }

    @Test
    void expiredEntriesLeaveTheStoreAndThenTheGrid() {
        DocumentCollection<Item> items = loaded(ITEMS.ttl(Duration.ofMinutes(5)));
        items.put("expires", Item.of(1));
        items.put(Put.of("stays", Item.of(2)).expiring(Expiry.NEVER));

        for (int hour = 0; hour < 2; hour++) {
            rig.now = rig.now.plusSeconds(3_600);
            rig.settle();
        }

        assertThat(rig.store.get("expires")).isEmpty();
        assertThat(rig.keysHeld()).containsExactly("stays");
    }

    @Test
    void aCacheStartsWithTheNewestLoadsOnAMissAndIsQueriedInTheStore() {
        for (int n = 0; n < 10; n++) {
            rig.now = rig.now.plusSeconds(1);
            rig.writeElsewhere("k" + n, Item.of(n));
        }
        DocumentCollection<Item> items = loaded(ITEMS.cache(3));
        assertThat(rig.keysHeld()).containsExactlyInAnyOrder("k7", "k8", "k9");

        rig.now = rig.now.plusSeconds(1);
        assertThat(items.get("k0").map(Entry::document)).contains(Item.of(0));
        rig.settle();

        assertThat(rig.keysHeld()).hasSize(3).contains("k0");
        assertThat(items.query(Query.all()).documents()).hasSize(10);
    }

    @Test
    void membersWithOtherFieldsKeepInStepAndTheOldMapsAreFreed() {
        CollectionEngine old = rig.start(ITEMS);
        Set<String> oldMaps = rig.grid.maps();
        DocumentCollection<Item> items = loaded(ITEMS.field(Field.text("note")));

        old.collection("items", Item.class).put("a", Item.of(1));
        rig.now = rig.now.plusSeconds(3_600);
        rig.settle();
        assertThat(Item.inGrid(items)).containsOnlyKeys("a");
        assertThat(rig.grid.maps()).containsAll(oldMaps);

        old.close();
        rig.now = rig.now.plusSeconds(3_600);
        rig.settle();
        assertThat(rig.grid.maps()).isNotEmpty().doesNotContainAnyElementsOf(oldMaps);
    }

    @Test
    void membersThatSpellTheNameDifferentlyShareOneGrid() {
        DocumentCollection<Item> items = loaded(CollectionDefinition.of("items", Item.class));
        DocumentCollection<Item> respelt = loaded(CollectionDefinition.of("Items", Item.class));

        respelt.put("a", Item.of(1));

        assertThat(Item.inGrid(items)).containsOnlyKeys("a");
    }

    private DocumentCollection<Item> loaded(CollectionDefinition<Item> definition) {
        DocumentCollection<Item> items = rig.join(definition);
        rig.settle();
        return items;
    }

    private double loads() {
        return rig.meters.get("millrace.collection.loads").counter().count();
    }
}
