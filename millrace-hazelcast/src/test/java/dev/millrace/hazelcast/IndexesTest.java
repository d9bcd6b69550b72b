package dev.millrace.hazelcast;

import static dev.millrace.hazelcast.Members.eventually;
import static dev.millrace.hazelcast.Members.settle;
import static dev.millrace.testkit.contract.GridFixture.TOKEN;
import static dev.millrace.testkit.contract.GridFixture.numbered;
import static dev.millrace.testkit.contract.GridFixture.present;
import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.cluster.ClusterState;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.internal.serialization.Data;
import com.hazelcast.map.impl.MapContainer;
import com.hazelcast.map.impl.MapService;
import com.hazelcast.query.impl.Index.OperationSource;
import com.hazelcast.query.impl.IndexRegistry;
import com.hazelcast.query.impl.InternalIndex;
import dev.millrace.cluster.Cluster;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.failure.Code;
import dev.millrace.hazelcast.request.MemberService;
import dev.millrace.hazelcast.storage.IndexedField;
import dev.millrace.hazelcast.storage.LocalMaps;
import dev.millrace.hazelcast.storage.PackedEntry;
import dev.millrace.internal.plan.QueryPlans;
import dev.millrace.query.Field;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import dev.millrace.spi.grid.Grid;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.Schema;
import dev.millrace.testkit.contract.GridFixture;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.util.AbstractList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Reaches into Hazelcast's indexes, to stop it at the worst moment or to damage them. */
class IndexesTest {
    /** With a second index, Hazelcast happens to wait for the first. */
    private static final Schema ONE_INDEX = new Schema(GridFixture.SCHEMA.fields().stream()
            .map(field -> new Field(field.name(), field.type(), field.name().equals("size")))
            .toList());

    private static final IndexedField SIZE = IndexedField.of(ONE_INDEX).get(0);

    private final Members members = new Members();

    @AfterEach
    void stop() {
        members.close();
    }

    @Test
    void aWriteWaitsForAnIndexThatIsHalfMade() throws Exception {
        Cluster member = members.start(members.builder().alone());
        GridFixture map = withOneIndex(member);
        var written = new CompletableFuture<GridFixture>();

        whileHalfMade(member, map, () -> written.completeAsync(() -> map.load(numbered(40))), written::isDone);

        assertThat(written.join().keys("size >= 0")).hasSize(40);
    }

    @Test
    void aMigrationWaitsForAnIndexThatIsHalfMade() throws Exception {
        Cluster first = members.add();
        GridFixture map = withOneIndex(first).load(numbered(1_000));
        var cluster = first.unwrap(HazelcastInstance.class).getCluster();
        cluster.changeClusterState(ClusterState.NO_MIGRATION);
        Cluster second = members.add();
        Stream.of(first, second).forEach(IndexesTest::allowChangesOfState);

        whileHalfMade(
                second,
                map,
                // Hazelcast refuses while it still works on the join.
                () -> eventually()
                        .ignoreException(IllegalStateException.class)
                        .untilAsserted(() -> cluster.changeClusterState(ClusterState.ACTIVE)),
                () -> second.assignment().partitions().size() > 50);
        settle(first, second);

        assertThat(map.keys("size >= 0")).hasSize(1_000);
        assertThat(map.map().misindexed()).isEmpty();
    }

    @Test
    void damageToAnotherMembersIndexesIsFoundAndRepaired() {
        Cluster first = members.add();
        Cluster second = members.add();
        settle(first, second);
        GridFixture map = GridFixture.fresh(Grid.of(first)).load(numbered(100));
        List<String> keys = Stream.iterate(0, i -> i + 1)
                .map(i -> "k" + i)
                .filter(key -> second.assignment().ownerOf(key).orElseThrow().equals(second.self()))
                .limit(2)
                .toList();
        String absent = Stream.iterate("x", key -> key + "x")
                .filter(key -> second.assignment().ownerOf(key).orElseThrow().equals(second.self()))
                .findFirst()
                .orElseThrow();
        MapContainer container = container(second, map);
        IndexRegistry registry = container.getGlobalIndexRegistry();
        LocalMaps records =
                Members.service(second, MemberService.NAME, MemberService.class).localMaps();
        Data lost = records.pin(keys.get(0));
        registry.removeEntry(lost, records.get(container.getName(), lost), OperationSource.SYSTEM);
        for (String key : List.of(keys.get(1), absent)) {
            PackedEntry stray = PackedEntry.of(present(key, 1, "{\"size\":-1}"), GridFixture.SCHEMA);
            registry.putEntry(container.newQueryEntry(records.pin(key), stray), null, OperationSource.SYSTEM);
        }
        assertThat(map.keys("size >= 0")).hasSize(99);
        assertThat(map.keys("size < 0")).hasSize(2);

        assertThat(map.map().misindexed()).containsExactlyInAnyOrder(keys.get(0), keys.get(1), absent);
        map.map().repairIndexes();

        assertThat(map.map().misindexed()).isEmpty();
        assertThat(map.keys("size >= 0")).hasSize(100);
        assertThat(map.keys("size < 0")).isEmpty();
    }

    @Test
    void aWriteThatFailsBetweenMapAndIndexStopsTheMember() throws Exception {
        Cluster member = members.start(members.builder().alone());
        GridFixture map = GridFixture.fresh(Grid.of(member)).load(numbered(1));
        HazelcastInstance hazelcast = member.unwrap(HazelcastInstance.class);
        var failing = (InternalIndex) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {InternalIndex.class}, (proxy, method, arguments) -> {
                    throw new StackOverflowError("on purpose");
                });
        set("indexes", container(member, map).getGlobalIndexRegistry(), new InternalIndex[] {failing});
        assertThat(member.failure()).isEmpty();

        assertFails(Code.UNAVAILABLE, () -> map.put(TOKEN, numbered(2)));

        assertFails(Code.UNAVAILABLE, () -> map.keys("size >= 0")).contains("restart");
        assertThat(member.failure()).get().asString().contains("cut short");
        eventually().until(() -> !hazelcast.getLifecycleService().isRunning());
    }

    @Test
    void aRowThatMovesBetweenTheLookupsOfAnOrIsSeenAndItsWriterDoesNotWait() {
        GridFixture map = GridFixture.fresh(
                        Grid.of(members.start(members.builder().alone())))
                .load(numbered(3));

        assertThat(orWithAPause(map, () -> map.put(TOKEN, List.of(present("k2", 2, "{\"size\":1}")))))
                .containsExactly("k1", "k2");
    }

    @Test
    void aRowWhoseWriteOutlastsAnOrIsSeen() throws Exception {
        Cluster member = members.start(members.builder().alone());
        GridFixture map = GridFixture.fresh(Grid.of(member)).load(numbered(3));
        var indexed = new CompletableFuture<Boolean>();
        var mayEnd = new CompletableFuture<Boolean>();
        var last = (InternalIndex) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {InternalIndex.class}, (proxy, method, arguments) -> {
                    indexed.complete(true);
                    mayEnd.join();
                    return null;
                });
        IndexRegistry registry = container(member, map).getGlobalIndexRegistry();
        set(
                "indexes",
                registry,
                Stream.concat(Stream.of(registry.getIndexes()), Stream.of(last)).toArray(InternalIndex[]::new));
        var written = new CompletableFuture<PartitionSet>();

        try {
            assertThat(orWithAPause(map, () -> {
                        written.completeAsync(() -> map.put(TOKEN, List.of(present("k2", 2, "{\"size\":1}"))));
                        indexed.orTimeout(30, TimeUnit.SECONDS).join();
                    }))
                    .containsExactly("k1", "k2");
        } finally {
            mayEnd.complete(true);
        }
        assertThat(written.join()).isEmpty();
    }

    /** Returns the keys of size 1 or 2, and runs some work between the two lookups. */
    private static List<String> orWithAPause(GridFixture map, Runnable between) {
        Field size = GridFixture.SCHEMA.field("size");
        List<Object> two = new AbstractList<>() {
            @Override
            public Object get(int index) {
                between.run();
                return BigDecimal.valueOf(2);
            }

            @Override
            public int size() {
                return 1;
            }
        };
        var where =
                new Condition.Or(List.of(new Condition.In(size, List.of(BigDecimal.ONE)), new Condition.In(size, two)));
        var plan = new ObservedPlan(
                QueryPlans.page(GridFixture.SCHEMA, Query.where("size = 1 OR size = 2")), where, row -> {});
        return plan.runOn(map).documents().stream().map(Keyed::key).toList();
    }

    /** Starts work when an index has its name but takes no writes yet, and holds it so until the work waits or is done. */
    private static void whileHalfMade(Cluster member, GridFixture map, Runnable start, BooleanSupplier isDone)
            throws ReflectiveOperationException {
        IndexRegistry registry = container(member, map).getGlobalIndexRegistry();
        set("indexesByName", registry, new ConcurrentHashMap<String, InternalIndex>() {
            @Override
            public InternalIndex put(String name, InternalIndex index) {
                InternalIndex before = super.put(name, index);
                if (name.equals(SIZE.config().getName())) {
                    start.run();
                    eventually().until(() -> isDone.getAsBoolean() || isWaitedFor(registry));
                }
                return before;
            }
        });
        registry.addOrGetIndex(SIZE.config());
    }

    /** Hazelcast sends a new state of the cluster as a Java-serialized object, which members refuse. */
    private static void allowChangesOfState(Cluster member) {
        var filter = member.unwrap(HazelcastInstance.class)
                .getConfig()
                .getSerializationConfig()
                .getJavaSerializationFilterConfig();
        filter.getBlacklist().setPrefixes(List.of());
        filter.getWhitelist().addClasses(ClusterState.class.getName(), Enum.class.getName());
    }

    private static GridFixture withOneIndex(Cluster member) {
        return new GridFixture("sizes", Grid.of(member).map("sizes", ONE_INDEX));
    }

    private static boolean isWaitedFor(Object monitor) {
        return Stream.of(ManagementFactory.getThreadMXBean().dumpAllThreads(false, false, 0))
                .anyMatch(thread -> thread.getLockInfo() != null
                        && thread.getLockInfo().getIdentityHashCode() == System.identityHashCode(monitor));
    }

    private static void set(String name, IndexRegistry registry, Object value) throws ReflectiveOperationException {
        var field = IndexRegistry.class.getDeclaredField(name);
        field.setAccessible(true);
        field.set(registry, value);
    }

    private static MapContainer container(Cluster member, GridFixture map) {
        return Members.service(member, MapService.SERVICE_NAME, MapService.class)
                .getMapServiceContext()
                .getMapContainer(LocalMaps.PREFIX + map.name());
    }
}
