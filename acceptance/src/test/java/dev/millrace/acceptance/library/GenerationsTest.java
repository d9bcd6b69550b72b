package dev.millrace.acceptance.library;

import static dev.millrace.acceptance.Eventually.eventually;
import static dev.millrace.acceptance.library.Shop.HEAD;
import static dev.millrace.acceptance.library.Shop.ORDERS;
import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.acceptance.Site;
import dev.millrace.acceptance.Stack;
import dev.millrace.acceptance.library.Shop.Order;
import dev.millrace.failure.Code;
import dev.millrace.json.Json;
import dev.millrace.log.Expected;
import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.view.Part;
import dev.millrace.view.Problem;
import dev.millrace.view.View;
import dev.millrace.view.ViewControl;
import dev.millrace.view.ViewSource;
import dev.millrace.view.ViewStatus;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GenerationsTest {
    private static final View<Order> BROKEN =
            Shop.paying(2, (order, paid) -> order.plus(BigDecimal.ONE.divide(paid.amount())));

    @TempDir
    Path data;

    @Test
    void aVersionThatParksKeysIsHeldAndACorrectedOneGoesLive() {
        try (Millrace millrace = start(ORDERS)) {
            Shop.fill(millrace, 5);
            ViewControl orders = millrace.control("orders");

            millrace.apply(BROKEN);

            eventually(() -> assertThat(orders.status().building().held()).contains("problems"));
            assertThat(orders.status().building().ready()).isTrue();
            assertThat(orders.buildProblems(10))
                    .extracting(Problem::key)
                    .containsExactlyInAnyOrder("order-0", "order-3");
            assertThat(orders.status().version()).isEqualTo(1);

            assertThat(orders.switchOver().problems()).isEqualTo(2);
            millrace.apply(Shop.doubling(3));

            awaitVersion(millrace, 3);
            assertThat(orders.problems(10)).isEmpty();
            assertThat(Shop.paid(millrace, 3)).isEqualTo(6);
        }
    }

    @Test
    void aRolledBackVersionDoesNotComeBackWithARestart() {
        try (Millrace millrace = start(ORDERS)) {
            Shop.fill(millrace, 5);
            millrace.apply(Shop.doubling(2));
            awaitVersion(millrace, 2);
            millrace.log().append("order-3", Expected.any(), new Shop.Paid(BigDecimal.TEN));

            millrace.control("orders").rollback();

            awaitVersion(millrace, 1);
            assertThat(Shop.paid(millrace, 3)).isEqualTo(13);
        }
        try (Millrace millrace = start(ORDERS, Shop.doubling(2))) {
            assertThat(millrace.control("orders").status().building()).isNull();
            assertThat(Shop.paid(millrace, 3)).isEqualTo(13);
        }
    }

    @Test
    void theSameVersionWithAnotherDefinitionIsRefused() {
        start(ORDERS).close();

        assertFails(Code.DEFINITION_CONFLICT, () -> start(ORDERS.types("Refunded")))
                .contains("raise its version to 2");
    }

    @Test
    void withoutTheOldFoldTheLiveGenerationIsStalledButReadableAndCannotBeRolledBackTo() {
        try (Millrace millrace = start(ORDERS)) {
            Shop.fill(millrace, 5);
            Shop.paid(millrace, 3);
        }
        try (Millrace millrace = start(Shop.doubling(2).manualSwitch()).awaitReady(HEAD.patience())) {
            ViewControl orders = millrace.control("orders");
            assertThat(orders.status().stalled()).isTrue();
            assertThat(Shop.paid(millrace, 3)).isEqualTo(3);

            orders.switchOver();

            awaitVersion(millrace, 2);
            assertThat(orders.status().stalled()).isFalse();
            assertFails(Code.WRONG_STATE, orders::rollback).contains("version 1", "declare");
        }
    }

    @Test
    void aChangeOfFieldsAndAReindexFoldNothingAgain() {
        var folds = new AtomicInteger();
        View<Order> counting = View.of("orders", Order.class)
                .on(
                        Shop.Placed.class,
                        (order, placed) -> new Order(
                                placed.customer(), placed.note(), BigDecimal.valueOf(folds.incrementAndGet())))
                .field(Field.text("note"))
                .searchable()
                .compiledFrom(new ViewSource(Json.EMPTY_OBJECT, Json.EMPTY_OBJECT));
        try (Millrace millrace = start(counting)) {
            Shop.fill(millrace, 20);
            Shop.paid(millrace, 0);
            ViewControl orders = millrace.control("orders");

            assertThat(millrace.apply(counting.version(2).field(Field.keyword("customer")))
                            .building()
                            .kind())
                    .isEqualTo(ViewStatus.Kind.REINDEX);
            awaitVersion(millrace, 2);
            orders.reindex();
            eventually(() -> assertThat(orders.status().generation()).isEqualTo(3));

            assertThat(millrace.view(ORDERS)
                            .after(HEAD)
                            .query(Query.where("customer IS NOT NULL"))
                            .documents())
                    .hasSize(20);
            assertThat(millrace.view(ORDERS).after(HEAD).search("kettle").total())
                    .isEqualTo(20);
            assertThat(folds).hasValue(20);
        }
    }

    @Test
    void theAliasGoesWhenTheViewNoLongerSearchesAndReturnsWithARollback() {
        View<Json> plain = View.of("orders", Json.class).latest();
        try (Site site = Stack.POSTGRES_ELASTICSEARCH.fresh();
                Millrace millrace = site.builder(data).view(plain.searchable()).start()) {
            Supplier<Integer> aliasStatus = () -> site.searchServer()
                    .get("/" + site.alias("orders") + "/_count")
                    .status();
            eventually(() -> assertThat(aliasStatus.get()).isEqualTo(200));

            millrace.apply(plain.version(2));

            eventually(() -> assertThat(aliasStatus.get()).isEqualTo(404));
            assertFails(Code.INVALID_QUERY, () -> millrace.view(plain).search(""))
                    .contains("no search index");
            millrace.control("orders").rollback();
            eventually(() -> assertThat(aliasStatus.get()).isEqualTo(200));
        }
    }

    @Test
    void operationsThatDoNotApplyNameTheCure() {
        try (Millrace millrace = start(ORDERS.manualSwitch())) {
            ViewControl orders = millrace.control("orders");

            assertFails(Code.WRONG_STATE, orders::cancel).contains("no build");
            assertFails(Code.WRONG_STATE, orders::switchOver).contains("no build");
            assertFails(Code.WRONG_STATE, orders::rollback).contains("no previous generation");
            assertFails(Code.INVALID_INPUT, () -> orders.throttle(Part.SEARCH, 0))
                    .contains("pause");
            orders.rebuild();
            assertFails(Code.WRONG_STATE, orders::reindex).contains("cancel");
            assertThat(orders.cancel().building()).isNull();

            orders.drop();

            assertFails(Code.NOT_FOUND, orders::status);
            assertThat(millrace.apply(ORDERS).generation()).isEqualTo(3);
        }
    }

    private Millrace start(View<?>... views) {
        Millrace.Builder builder = Millrace.builder().data(data);
        for (View<?> view : views) {
            builder = builder.view(view);
        }
        return builder.start();
    }

    private static void awaitVersion(Millrace millrace, int version) {
        eventually(
                () -> assertThat(millrace.control("orders").status().version()).isEqualTo(version));
    }
}
