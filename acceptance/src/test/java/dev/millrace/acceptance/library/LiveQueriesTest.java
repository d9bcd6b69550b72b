package dev.millrace.acceptance.library;

import static dev.millrace.acceptance.Eventually.eventually;
import static dev.millrace.acceptance.library.Shop.HEAD;
import static dev.millrace.acceptance.library.Shop.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.acceptance.Follow;
import dev.millrace.acceptance.Site;
import dev.millrace.acceptance.library.Shop.Order;
import dev.millrace.backend.Backend;
import dev.millrace.failure.Code;
import dev.millrace.index.Hits;
import dev.millrace.index.Search;
import dev.millrace.json.Json;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.query.Cache;
import dev.millrace.query.Documents;
import dev.millrace.query.Query;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.FaultProxy;
import dev.millrace.testsupport.Project;
import dev.millrace.testsupport.Servers;
import dev.millrace.view.After;
import dev.millrace.view.Live;
import dev.millrace.view.Part;
import dev.millrace.view.View;
import dev.millrace.view.ViewReader;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class LiveQueriesTest {
    private static final Query DEAREST =
            Query.where("paid > ?", 0).orderBy("paid desc").limit(2);

    private final SimpleMeterRegistry meters = new SimpleMeterRegistry();

    @TempDir
    Path data;

    private Millrace start(Millrace.Builder builder, View<Order> view) {
        Millrace millrace = builder.meters(meters).view(view).start();
        Shop.fill(millrace, 4);
        millrace.view(view).after(HEAD).search("");
        return millrace;
    }

    private Millrace start() {
        return start(Millrace.builder().data(data), ORDERS);
    }

    private static Position pay(Millrace millrace, int order, int amount) {
        return millrace.log()
                .append("order-" + order, Expected.any(), new Shop.Paid(BigDecimal.valueOf(amount)))
                .position();
    }

    private static List<Integer> paid(Documents<Order> page) {
        return page.documents().stream()
                .map(each -> each.document().paid().intValue())
                .toList();
    }

    private static List<Integer> paidOfHits(Hits<Order> page) {
        return page.hits().stream()
                .map(each -> each.document().paid().intValue())
                .toList();
    }

    private static Follow<Documents<Order>> query(Millrace millrace) {
        return Follow.of(millrace.view(ORDERS).after(HEAD).live(DEAREST));
    }

    private static Follow<Hits<Order>> search(Millrace millrace) {
        return Follow.of(
                millrace.view(ORDERS).after(HEAD).live(Search.of("kettle").among(DEAREST)));
    }

    private static void show(Follow<Documents<Order>> query, Follow<Hits<Order>> search, Integer... amounts) {
        query.shows(LiveQueriesTest::paid, List.of(amounts));
        search.shows(LiveQueriesTest::paidOfHits, List.of(amounts));
    }

    private double runs() {
        return meters.get("millrace.live.runs").counter().count();
    }

    private double gauge(String name) {
        return meters.get("millrace.live." + name).gauge().value();
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "NONE"})
    void pagesFollowWritesAnErasureASwitchAndARollbackUntilTheViewIsDropped(Cache cache) {
        try (Millrace millrace = start(Millrace.builder().data(data), ORDERS.cache(cache))) {
            ViewReader<Order> orders = millrace.view(ORDERS.cache(cache));
            Follow<Documents<Order>> query = Follow.of(orders.live(DEAREST));
            Follow<Hits<Order>> search =
                    Follow.of(orders.live(Search.of("kettle").among(DEAREST)));
            assertThat(query.current()).isEqualTo(orders.query(DEAREST));
            assertThat(search.current()).isEqualTo(orders.search("kettle", DEAREST));

            Position written = pay(millrace, 1, 10);
            assertThat(query.shows(LiveQueriesTest::paid, List.of(11, 3)).position())
                    .isGreaterThanOrEqualTo(written);
            millrace.erasures().eraseStream("order-3");
            show(query, search, 11, 2);

            millrace.apply(Shop.doubling(2).cache(cache));
            show(query, search, 22, 4);
            millrace.control("orders").rollback();
            show(query, search, 11, 2);

            millrace.control("orders").drop();
            query.endsWith(Code.NOT_FOUND);
            search.endsWith(Code.NOT_FOUND);
        }
    }

    @Test
    void aVersionThatTakesOtherEventsIsFollowedAndOneThatCannotAnswerEndsIt() {
        try (Millrace millrace = start()) {
            ViewReader<Json> orders = millrace.view("orders");
            Follow<Documents<Json>> all = Follow.of(orders.live(Query.all()));
            Follow<Documents<Json>> query = Follow.of(orders.live(DEAREST));
            Follow<Hits<Json>> search = Follow.of(orders.live(Search.of("kettle")));
            Stream.of(all, query, search).forEach(Follow::current);

            millrace.apply(
                    View.of("orders", Json.class).version(2).streams("note-").latest());
            query.endsWith(Code.INVALID_QUERY);
            search.endsWith(Code.INVALID_QUERY);
            all.shows(page -> page.documents().size(), 0);
            millrace.log().append("note-1", Expected.any(), NewEvent.of("Noted", Map.of()));
            all.shows(page -> page.documents().size(), 1);
        }
    }

    @Test
    void equalQueriesShareRunsAndOnlyAChangedPageIsSent() {
        Follow<Documents<Order>> slow;
        try (Millrace millrace = start()) {
            slow = query(millrace);
            slow.current();
            double before = runs();
            List<Follow<Documents<Order>>> others =
                    Stream.generate(() -> query(millrace)).limit(20).toList();
            others.forEach(Follow::current);
            Position other = millrace.log()
                    .append("other", Expected.any(), NewEvent.of("Noted", Map.of()))
                    .position();
            millrace.view(ORDERS).after(HEAD).query(DEAREST);
            try (Follow<Documents<Order>> late = query(millrace)) {
                assertThat(late.until(Live::isCurrent).position()).isEqualTo(other);
            }
            assertThat(runs() - before)
                    .as("runs for joining, and for an event of no order")
                    .isLessThanOrEqualTo(1);
            assertThat(List.of(gauge("queries"), gauge("subscribers"))).containsExactly(1.0, 21.0);

            double beforeWrite = runs();
            pay(millrace, 0, 0);
            eventually(() -> assertThat(runs()).isGreaterThan(beforeWrite));
            for (int sum = 4; sum <= 6; sum++) {
                pay(millrace, 3, 1);
                for (Follow<Documents<Order>> each : others) {
                    assertThat(paid(each.current())).containsExactly(sum, 2);
                }
            }
            assertThat(runs() - beforeWrite).isLessThan(others.size());
            assertThat(paid(slow.current())).containsExactly(6, 2);

            others.forEach(Follow::close);
            assertThat(gauge("subscribers")).isOne();
        }
        slow.endsWith(Code.CLOSED);
    }

    @Test
    void aPausedViewIsStaleAndAResumedSubscriberDoesNotGoBack() {
        try (Millrace millrace = start();
                Follow<Documents<Order>> query = query(millrace);
                Follow<Hits<Order>> search = search(millrace)) {
            show(query, search, 3, 2);
            millrace.control("orders").pause(Part.SEARCH);
            Position written = pay(millrace, 1, 10);
            query.shows(LiveQueriesTest::paid, List.of(11, 3));
            Live<Hits<Order>> stale = search.staleFor("paused");
            assertThat(paidOfHits(stale.page())).containsExactly(3, 2);
            assertThat(stale.position()).isLessThan(written);

            ViewReader<Order> orders = millrace.view(ORDERS);
            Search all = Search.of("");
            assertThat(Follow.of(orders.live(all)).next().stale()).contains("paused");
            Follow.of(orders.after(After.of(written).waitingUpTo(Duration.ZERO)).live(all))
                    .endsWith(Code.NOT_CAUGHT_UP);
            Follow<Hits<Order>> resumed = Follow.of(
                    orders.after(After.of(written).waitingUpTo(HEAD.patience())).live(all));

            millrace.control("orders").resume(Part.SEARCH);
            assertThat(paidOfHits(resumed.next().page())).contains(11);
            search.shows(LiveQueriesTest::paidOfHits, List.of(11, 3));
        }
    }

    @Test
    void aConditionOnTheClockIsFollowedWithNoEvent() {
        try (Millrace millrace = start()) {
            Query soon = Query.where(
                    "now() > CAST(? AS timestamp)", Instant.now().plusSeconds(1).toString());
            Follow<Documents<Order>> query = Follow.of(millrace.view(ORDERS).live(soon));
            assertThat(paid(query.shows(page -> page.documents().size(), 4).page()))
                    .containsExactly(0, 1, 2, 3);
        }
    }

    @Test
    void differentQueriesAreLimited() {
        try (Millrace millrace = start()) {
            IntFunction<Follow<Documents<Order>>> follow = limit -> Follow.of(millrace.view(ORDERS)
                    .after(HEAD)
                    .live(Query.where("customer = 'nobody'").limit(limit)));
            List<Follow<Documents<Order>>> all =
                    IntStream.rangeClosed(1, 1_000).mapToObj(follow).toList();
            all.forEach(Follow::next);

            follow.apply(1_001).endsWith(Code.OVERLOADED);
            assertThat(follow.apply(2).next().page().documents()).isEmpty();
            all.get(0).close();
            assertThat(follow.apply(1_001).next().page().documents()).isEmpty();
        }
    }

    static Stream<Arguments> outages() {
        return Stream.of(
                        Arguments.of(Servers.POSTGRES, "log", FaultProxy.Mode.FREEZE),
                        Arguments.of(Servers.ELASTICSEARCH, "search", FaultProxy.Mode.CUT),
                        Arguments.of(Servers.POSTGRES, "documents", FaultProxy.Mode.CUT),
                        Arguments.of(Servers.POSTGRES, "log", FaultProxy.Mode.CUT))
                .limit(Project.size(2, 4));
    }

    @ParameterizedTest
    @MethodSource("outages")
    void aPageIsStaleDuringAnOutageAndGoesOnAfterIt(Servers server, String store, FaultProxy.Mode fault) {
        try (FaultProxy proxy = FaultProxy.before(server.address());
                var site = new Site(
                        Deployments.freshName(),
                        store.equals("log") ? proxy.reroute(server.address()) : Backend.EMBEDDED,
                        store.equals("documents") ? proxy.reroute(server.address()) : Backend.EMBEDDED,
                        store.equals("search") ? proxy.reroute(server.address()) : Backend.EMBEDDED);
                Millrace millrace = start(site.builder(data), ORDERS)) {
            Follow<Documents<Order>> query = query(millrace);
            Follow<Hits<Order>> search = search(millrace);
            show(query, search, 3, 2);

            proxy.set(fault);
            if (!store.equals("log")) {
                pay(millrace, 1, 10);
            }
            assertThat(paidOfHits(search.staleFor(store).page())).containsExactly(3, 2);
            if (!store.equals("search")) {
                query.staleFor(store);
            }

            proxy.set(FaultProxy.Mode.PASS);
            if (store.equals("log")) {
                show(query, search, 3, 2);
                pay(millrace, 1, 10);
            }
            assertThat(paid(query.current())).containsExactly(11, 3);
            assertThat(paidOfHits(search.current())).containsExactly(11, 3);
        }
    }
}
