package dev.millrace.acceptance.library;

import static dev.millrace.acceptance.Eventually.eventually;
import static dev.millrace.acceptance.library.Shop.HEAD;
import static dev.millrace.acceptance.library.Shop.ORDERS;
import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.instance.impl.HazelcastInstanceProxy;
import com.hazelcast.map.impl.MapService;
import dev.millrace.Millrace;
import dev.millrace.acceptance.Site;
import dev.millrace.acceptance.Stack;
import dev.millrace.backend.Opener;
import dev.millrace.document.Document;
import dev.millrace.document.DocumentStore;
import dev.millrace.document.DocumentTable;
import dev.millrace.failure.Code;
import dev.millrace.internal.backend.Backends;
import dev.millrace.internal.view.fold.BoundView;
import dev.millrace.json.Json;
import dev.millrace.log.Expected;
import dev.millrace.log.Position;
import dev.millrace.query.Query;
import dev.millrace.spi.grid.Grid;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.spi.search.SearchStore;
import dev.millrace.testsupport.MemoryIndex;
import dev.millrace.view.After;
import dev.millrace.view.Part;
import dev.millrace.view.Revision;
import dev.millrace.view.View;
import dev.millrace.view.ViewControl;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Damage done behind Millrace's back. */
class RepairTest {
    private static final Json FORGED = Json.parse("{\"customer\":\"forged\",\"note\":\"forged\",\"paid\":-1}");

    @TempDir
    Path data;

    private DocumentStore store;

    @ParameterizedTest
    @EnumSource(
            value = Stack.class,
            names = {"EMBEDDED", "POSTGRES_ELASTICSEARCH", "MONGODB_OPENSEARCH"})
    void damageToTheStoreAndTheGridIsFoundAndRepaired(Stack stack) {
        try (Site site = stack.fresh();
                Millrace millrace = startFilled(site)) {
            DocumentTable table = store.table("view.orders.1");
            Revision two = new Revision(2);
            table.replace("order-1", two, forged("order-1", 2));
            table.replace("order-2", two, null);
            table.replace("order-3", two, forged("order-3", 99));
            table.put(List.of(forged("order-x", 1)));
            GridMap grid = Grid.of(millrace.cluster())
                    .map("view.orders.1", BoundView.of(ORDERS).outline().schema());
            grid.replace("order-4", two, GridEntry.of(forged("order-4", 2)));
            grid.replace("order-5", two, null);

            assertRepairs(
                    millrace,
                    "order-1 DOCUMENTS DIFFERENT",
                    "order-2 DOCUMENTS MISSING",
                    "order-3 DOCUMENTS DIFFERENT",
                    "order-4 GRID DIFFERENT",
                    "order-5 GRID MISSING",
                    "order-x DOCUMENTS EXTRA");
        }
    }

    @Test
    void damageThatAFoldHasCarriedIntoEveryCopyIsRepaired() {
        try (Site site = Stack.EMBEDDED.fresh();
                Millrace millrace = startFilled(site)) {
            store.table("view.orders.1").replace("order-1", new Revision(2), forged("order-1", 50));
            millrace.log().append("order-1", Expected.any(), new Shop.Paid(BigDecimal.ZERO));
            millrace.view(ORDERS).after(HEAD).search("");

            assertRepairs(millrace, "order-1 DOCUMENTS DIFFERENT", "order-1 GRID DIFFERENT", "order-1 INDEX DIFFERENT");
        }
    }

    @ParameterizedTest
    @EnumSource(
            value = Stack.class,
            names = {"POSTGRES_ELASTICSEARCH", "MONGODB_OPENSEARCH"})
    void whatAPlainClientDoesToTheIndexIsFoundAndRepaired(Stack stack) {
        try (Site site = stack.fresh();
                Millrace millrace = startFilled(site)) {
            String documents = "/" + site.indexes().get(0) + "/";
            site.searchServer()
                    .post(documents + "_update/order-1", "{\"doc\":{\"note\":\"forged\"}}")
                    .ok();
            site.searchServer().send("DELETE", documents + "_doc/order-2", null).ok();
            site.searchServer()
                    .send("PUT", documents + "_doc/order-x", FORGED.toString())
                    .ok();

            assertRepairs(millrace, "order-1 INDEX DIFFERENT", "order-2 INDEX MISSING", "order-x INDEX EXTRA");
        }
    }

    @ParameterizedTest
    @EnumSource(
            value = Stack.class,
            names = {"EMBEDDED", "POSTGRES_ELASTICSEARCH", "MONGODB_OPENSEARCH"})
    void anIndexDeletedByHandIsRebuiltAndSearchFailsMeanwhile(Stack stack) throws IOException {
        try (Site site = stack.fresh();
                Millrace millrace = startFilled(site)) {
            ViewControl orders = millrace.control("orders");
            orders.pause(Part.SEARCH);

            deleteIndexes(site);

            eventually(() -> assertThat(orders.status().generation()).isEqualTo(2));
            assertFails(
                    Code.NOT_CAUGHT_UP,
                    () -> millrace.view(ORDERS)
                            .after(After.ANY.waitingUpTo(Duration.ofMillis(100)))
                            .search("kettle"));
            assertThat(Shop.paid(millrace, 3)).isEqualTo(3);
            orders.resume(Part.SEARCH);
            assertThat(millrace.view(ORDERS).after(HEAD).search("kettle").total())
                    .isEqualTo(20);
            if (site.hasSearchServer()) {
                eventually(() -> assertThat(site.searchServer()
                                .get("/" + site.alias("orders") + "/_count")
                                .ok()
                                .get("count")
                                .asInt())
                        .isEqualTo(20));
            }
        }
    }

    @Test
    void aDocumentThatAnIndexOfTheGridLacksIsFoundAndRepaired() {
        try (Site site = Stack.EMBEDDED.fresh();
                Millrace millrace = startFilled(site)) {
            Query byCustomer = Query.where("customer = 'c1'");
            var hazelcast = (HazelcastInstanceProxy) millrace.cluster().unwrap(HazelcastInstance.class);
            MapService maps = hazelcast.getOriginal().node.getNodeEngine().getService(MapService.SERVICE_NAME);
            maps.getMapServiceContext()
                    .getMapContainer("millrace.view.orders.1")
                    .getGlobalIndexRegistry()
                    .clearAll();
            assertThat(millrace.view(ORDERS).query(byCustomer).documents()).isEmpty();

            assertRepairs(
                    millrace,
                    IntStream.range(0, 20)
                            .mapToObj(order -> "order-" + order)
                            .sorted()
                            .map(key -> key + " GRID DIFFERENT")
                            .toArray(String[]::new));

            assertThat(millrace.view(ORDERS).query(byCustomer).documents()).hasSize(7);
        }
    }

    @Test
    void functionsThatRecurseDeeplyAreHealthyForRepairAndHistoryToo() {
        record Depth(int levels) {}
        View<Depth> deep = View.of("deep", Depth.class)
                .key(event -> "k" + depth(100_000))
                .on(Shop.Placed.class, (before, placed) -> new Depth(depth(100_000)));
        try (Millrace millrace = Millrace.builder().data(data).view(deep).start()) {
            Shop.fill(millrace, 1);
            assertThat(millrace.view(deep).after(HEAD).get("k100000")).contains(new Depth(100_000));

            assertThat(millrace.control("deep").repair().differences()).isEmpty();

            assertThat(millrace.view(deep).get("k100000")).contains(new Depth(100_000));
            assertThat(millrace.control("deep").history("k100000", 10)).hasSize(1);
        }
    }

    @Test
    void verifyReadsTheIndexOnce() {
        var scans = new AtomicInteger();
        var indexes = new MemoryIndex();
        SearchStore counted = proxy(SearchStore.class, (self, method, arguments) -> {
            Object result = method.invoke(indexes, arguments);
            return result instanceof SearchIndex index
                    ? proxy(SearchIndex.class, (same, call, given) -> {
                        scans.addAndGet(call.getName().equals("scan") ? 1 : 0);
                        return call.invoke(index, given);
                    })
                    : result;
        });
        try (Millrace millrace = Millrace.builder()
                .data(data)
                .search(deployment -> counted)
                .view(ORDERS)
                .start()) {
            Shop.fill(millrace, 20);
            millrace.view(ORDERS).after(HEAD).search("");

            assertThat(millrace.control("orders").verify().checked()).isEqualTo(20);
            assertThat(scans).hasValue(1);
        }
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private static int depth(int levels) {
        return levels == 0 ? 0 : 1 + depth(levels - 1);
    }

    private void assertRepairs(Millrace millrace, String... differences) {
        ViewControl orders = millrace.control("orders");
        assertThat(orders.verify().differences())
                .extracting(each -> each.key() + " " + each.copy() + " " + each.kind())
                .containsExactly(differences);

        assertThat(orders.repair().repaired()).isTrue();

        assertThat(orders.verify().differences()).isEmpty();
        for (int order = 1; order <= 5; order++) {
            millrace.log().append("order-" + order, Expected.any(), new Shop.Paid(BigDecimal.valueOf(100)));
            assertThat(Shop.paid(millrace, order)).isEqualTo(100 + order);
        }
        assertThat(millrace.view(ORDERS)
                        .after(HEAD)
                        .search("kettle", Query.where("paid > 100"))
                        .total())
                .isEqualTo(5);
        assertThat(millrace.view(ORDERS).after(HEAD).search("forged").total()).isZero();
    }

    private Millrace startFilled(Site site) {
        Opener<DocumentStore> opener = Backends.at(DocumentStore.class, site.documents(), "documents", "");
        Millrace millrace = site.builder(data)
                .documents(deployment -> store = opener.open(deployment))
                .view(ORDERS)
                .start();
        Shop.fill(millrace, 20);
        millrace.view(ORDERS).after(HEAD).search("");
        return millrace;
    }

    private void deleteIndexes(Site site) throws IOException {
        site.close();
        if (!site.hasSearchServer()) {
            try (Stream<Path> files = Files.walk(data.resolve("search"))) {
                for (Path file : files.filter(each -> each.toString().contains("orders.1"))
                        .sorted(Comparator.reverseOrder())
                        .toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    private static Document forged(String key, long revision) {
        return new Document(key, new Revision(revision), new Position(1, 0), Document.State.PRESENT, FORGED, Json.NULL);
    }
}
