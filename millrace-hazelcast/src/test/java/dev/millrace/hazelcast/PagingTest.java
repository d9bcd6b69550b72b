package dev.millrace.hazelcast;

import static dev.millrace.testkit.contract.GridFixture.NOW;
import static dev.millrace.testkit.contract.GridFixture.SCHEMA;
import static dev.millrace.testkit.contract.GridFixture.TOKEN;
import static dev.millrace.testkit.contract.GridFixture.numbered;
import static dev.millrace.testkit.contract.GridFixture.present;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.cluster.Cluster;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.failure.Code;
import dev.millrace.hazelcast.request.MemberService;
import dev.millrace.hazelcast.storage.LocalMaps;
import dev.millrace.hazelcast.storage.PageWindows;
import dev.millrace.internal.plan.QueryPlans;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import dev.millrace.spi.grid.Grid;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Tally;
import dev.millrace.testkit.contract.GridFixture;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Pages after the first come from windows, which must save work and change no answer. */
class PagingTest {
    private static final long SMALL_HEAP = 1 << 20;

    private final Members members = new Members();

    @AfterEach
    void stop() {
        members.close();
    }

    @Test
    void aPageLooksAtLittleMoreThanItsOwnRowsWhileWritesGoOn() {
        GridFixture map = GridFixture.fresh(
                        Grid.of(members.start(members.builder().alone())))
                .load(numbered(2_000));
        int revision = 1;
        for (String order : List.of("__key", "size desc", "tag", "note")) {
            var offered = new AtomicInteger();
            var keys = new ArrayList<String>();
            Query query = Query.all().orderBy(order).limit(10);
            Documents<Json> page = run(map, query, row -> {});
            while (true) {
                page.documents().forEach(document -> keys.add(document.key()));
                if (page.cursor() == null) {
                    break;
                }
                map.put(TOKEN, List.of(present("k7", ++revision, "{\"tag\":\"t7\",\"size\":7}")));
                page = run(map, query.cursor(page.cursor()), row -> offered.incrementAndGet());
            }
            assertThat(keys).hasSize(2_000).doesNotHaveDuplicates();
            assertThat(offered.get()).isLessThan(2_500);
        }
    }

    @Test
    void everyPageEqualsAScanWhateverIsWrittenBetweenPages() {
        Cluster member = members.start(members.builder().alone());
        var random = new Random(16);
        int served = 0;
        for (String filter : List.of("note IS NULL", "size > 20", "tag = 't1' OR size < 60")) {
            for (String order : List.of("__key desc", "size", "size desc", "tag")) {
                GridFixture map = GridFixture.fresh(Grid.of(member)).load(numbered(200));
                var windows = new PageWindows(localMaps(member), SMALL_HEAP);
                Query query = Query.where(filter).orderBy(order).limit(1 + random.nextInt(9));
                String cursor = run(map, query, row -> {}).cursor();
                for (int revision = 2; cursor != null; revision++) {
                    for (int writes = random.nextInt(20) == 0 ? 60 : random.nextInt(4); writes > 0; writes--) {
                        map.put(TOKEN, List.of(anyEntry(random, revision)));
                    }
                    QueryPlan<Documents<Json>> plan = QueryPlans.page(SCHEMA, query.cursor(cursor));
                    Documents<Json> expected = scan(map, member, plan);
                    Optional<Tally<?>> page = windows.page(LocalMaps.PREFIX + map.name(), PartitionSet.ALL, plan, NOW);
                    if (page.isPresent()) {
                        served++;
                        assertThat(page.get().result()).isEqualTo(expected);
                    }
                    assertThat(windows.reservedBytes()).isLessThanOrEqualTo(SMALL_HEAP / 16);
                    cursor = expected.cursor();
                }
            }
        }
        assertThat(served).isGreaterThan(300);
    }

    @Test
    void aRowThatMovesBehindTheWalkIsStillSeenOnce() {
        GridFixture map = GridFixture.fresh(
                        Grid.of(members.start(members.builder().alone())))
                .load(numbered(30));
        Query query = Query.all().orderBy("size").limit(5);
        Query second = query.cursor(run(map, query, row -> {}).cursor());

        Documents<Json> page = run(map, second, row -> {
            if (row.key().equals("k7")) {
                map.put(TOKEN, List.of(present("k8", 2, "{\"size\":5.5}"), present("k9", 2, "{\"size\":99}")));
            }
        });

        assertThat(page.documents()).extracting(Keyed::key).containsExactly("k5", "k8", "k6", "k7", "k10");
    }

    @Test
    void aPageThatFailsLeavesNoWindowBehind() {
        Cluster member = members.start(members.builder().alone());
        GridFixture map = GridFixture.fresh(Grid.of(member)).load(numbered(30));
        Query query = Query.all().orderBy("size").limit(2);
        Query second = query.cursor(run(map, query, row -> {}).cursor());

        assertThatThrownBy(() -> run(map, second, row -> {
                    throw Code.INVALID_QUERY.failure("on purpose");
                }))
                .hasMessageContaining("on purpose");

        localMaps(member).windows().sweep();
        assertThat(localMaps(member).windows().reservedBytes()).isZero();
        assertThat(run(map, second, row -> {}).documents())
                .extracting(Keyed::key)
                .containsExactly("k2", "k3");
    }

    @Test
    void whatWasWrittenWhileAPartitionWasAwayIsSeen() {
        Cluster first = members.add();
        GridFixture map = GridFixture.fresh(Grid.of(first)).load(numbered(100));
        Query query = Query.all().orderBy("size").limit(50);
        Query rest = query.cursor(run(map, query, row -> {}).cursor());
        assertThat(run(map, rest, row -> {}).documents()).hasSize(50);

        Cluster second = members.add();
        Members.settle(first, second);
        map.put(
                TOKEN,
                IntStream.range(0, 20)
                        .mapToObj(number -> present("new" + number, 1, "{\"size\":49.5}"))
                        .toList());
        second.close();
        Members.settle(first);

        assertThat(run(map, rest, row -> {}).documents())
                .filteredOn(document -> document.key().startsWith("new"))
                .hasSize(20);
    }

    @Test
    void onlyPagingTakesMemoryAndAFreedMapGivesItBack() {
        Cluster member = members.start(members.builder().alone());
        GridFixture map = GridFixture.fresh(Grid.of(member)).load(numbered(30));
        PageWindows windows = localMaps(member).windows();
        Query query = Query.all().limit(5);

        String cursor = run(map, query, row -> {}).cursor();
        assertThat(windows.reservedBytes()).isZero();
        run(map, query.cursor(cursor), row -> {});
        assertThat(windows.reservedBytes()).isPositive();

        Grid.of(member).destroy(map.name());
        Members.eventually().atMost(Duration.ofSeconds(20)).until(() -> windows.reservedBytes() == 0);
    }

    private static GridEntry anyEntry(Random random, int revision) {
        String key = "k" + random.nextInt(220);
        return switch (random.nextInt(6)) {
            case 0 -> GridFixture.entry(key, revision, Document.State.DELETED, "null");
            case 1 -> present(key, revision, "{\"note\":\"x\"}");
            default ->
                present(
                        key,
                        revision,
                        "{\"tag\":\"t%d\",\"size\":[%d,%d]}"
                                .formatted(random.nextInt(10), random.nextInt(200), random.nextInt(200)));
        };
    }

    private static Documents<Json> scan(GridFixture map, Cluster member, QueryPlan<Documents<Json>> plan) {
        Tally<Documents<Json>> tally = plan.tally();
        LocalMaps maps = localMaps(member);
        PartitionSet.ALL.forEach(partition -> maps.forEach(LocalMaps.PREFIX + map.name(), partition, (key, entry) -> {
            if (entry.isVisible(NOW)) {
                tally.add(QueryRow.of(SCHEMA, maps.unpin(key), entry.body()));
            }
        }));
        return tally.result();
    }

    private static Documents<Json> run(GridFixture map, Query query, Consumer<QueryRow> observer) {
        QueryPlan<Documents<Json>> plan = QueryPlans.page(SCHEMA, query);
        return new ObservedPlan(plan, plan.where(), observer).runOn(map);
    }

    private static LocalMaps localMaps(Cluster member) {
        return Members.service(member, MemberService.NAME, MemberService.class).localMaps();
    }
}
