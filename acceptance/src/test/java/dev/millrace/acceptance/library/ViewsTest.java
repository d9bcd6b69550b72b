package dev.millrace.acceptance.library;

import static dev.millrace.acceptance.library.Shop.HEAD;
import static dev.millrace.acceptance.library.Shop.ORDERS;
import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.acceptance.library.Shop.Order;
import dev.millrace.cluster.Cluster;
import dev.millrace.failure.Code;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.query.Documents;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import dev.millrace.testsupport.MemoryLog;
import dev.millrace.testsupport.Ports;
import dev.millrace.view.After;
import dev.millrace.view.Revision;
import dev.millrace.view.View;
import dev.millrace.view.ViewReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ViewsTest {
    @TempDir
    Path data;

    @Test
    void aWriteIsReadByKeyFilterAndSearchAndSurvivesARestart() {
        try (Millrace millrace = Millrace.builder().data(data).view(ORDERS).start()) {
            Shop.fill(millrace, 30);
            millrace.log().append("order-3", Expected.version(1), new Shop.Cancelled());
        }
        try (Millrace millrace = Millrace.builder().data(data).view(ORDERS).start()) {
            ViewReader<Order> orders = millrace.view(ORDERS).after(HEAD);

            assertThat(orders.getVersioned("order-7").orElseThrow().revision()).isEqualTo(new Revision(2));
            assertThat(orders.get("order-3")).isEmpty();
            Query query = Query.where("customer = ? AND paid < 20", "c0")
                    .orderBy("paid desc")
                    .limit(4);
            Documents<Order> first = orders.query(query);
            assertThat(first.documents())
                    .extracting(Keyed::key)
                    .containsExactly("order-18", "order-15", "order-12", "order-9");
            Documents<Order> last = orders.query(query.cursor(first.cursor()));
            assertThat(last.documents()).extracting(Keyed::key).containsExactly("order-6", "order-0");
            assertThat(last.cursor()).isNull();
            assertThat(orders.search("KETTLE customer:c0").total()).isEqualTo(9);
            assertThat(millrace.control("orders").status().documents()).isEqualTo(29);
        }
    }

    @Test
    void aViewAddedToALongLogAnswersOnlyOnceItIsComplete() {
        try (Millrace millrace = Millrace.builder().data(data).start()) {
            assertThat(millrace.views()).isEmpty();
            assertFails(Code.NOT_FOUND, () -> millrace.view("orders").get("order-1"));
            Shop.fill(millrace, 500);

            millrace.apply(ORDERS);

            ViewReader<Order> orders = millrace.view(ORDERS).after(After.ANY.waitingUpTo(HEAD.patience()));
            assertThat(orders.query(Query.all().limit(1_000)).documents()).hasSize(500);
            assertThat(orders.search("kettle").total()).isEqualTo(500);
        }
    }

    @Test
    void aBadEventStopsOnlyItsOwnKeyAndIsListed() {
        View<Order> byNote = ORDERS.key(event -> event.stream().value().endsWith("nameless")
                ? ""
                : event.stream().value());
        try (Millrace millrace = Millrace.builder().data(data).view(byNote).start()) {
            Shop.fill(millrace, 2);
            millrace.log()
                    .append(
                            "order-unplaced",
                            Expected.none(),
                            new Shop.Paid(BigDecimal.ONE),
                            new Shop.Placed("ada", "late"));
            millrace.log().append("order-nameless", Expected.none(), new Shop.Placed("ada", "lost"));
            ViewReader<Order> orders = millrace.view(byNote).after(HEAD);

            assertFails(Code.DOCUMENT_PARKED, () -> orders.get("order-unplaced"))
                    .contains("event 0 of stream order-unplaced");
            assertThat(orders.query(Query.all()).documents()).hasSize(2);
            assertThat(orders.search("").problems()).isEqualTo(2);
            assertThat(millrace.control("orders").problems(10))
                    .extracting(problem -> problem.key() + " in " + problem.stream())
                    .containsExactlyInAnyOrder("order-unplaced in order-unplaced", "null in order-nameless");
        }
    }

    @Test
    void aDocumentsHistoryHoldsItsEventsFromEveryStream() {
        View<Json> customers = View.of("byCustomer", Json.class)
                .types("Placed")
                .key(event -> event.data(Shop.Placed.class).customer())
                .latest();
        try (Millrace millrace =
                Millrace.builder().data(data).view(ORDERS).view(customers).start()) {
            Shop.fill(millrace, 8);
            millrace.view(customers).after(HEAD).get("c1");
            Shop.paid(millrace, 4);

            assertThat(millrace.control("byCustomer").history("c1", 10))
                    .extracting(event -> event.stream().value())
                    .containsExactly("order-7", "order-4", "order-1");
            assertThat(millrace.control("orders").history("order-4", 1))
                    .extracting(Event::type)
                    .containsExactly("Paid");
        }
    }

    @Test
    void aLogThatLostItsTailAndGrewAgainIsRefused() throws IOException {
        var original = new MemoryLog("same id");
        var regrown = new MemoryLog("same id");
        regrown.log()
                .append("order-9", Expected.none(), new Shop.Cancelled(), new Shop.Cancelled(), new Shop.Cancelled());
        Millrace.Builder builder = Millrace.builder().data(data).view(ORDERS);
        try (Millrace millrace = builder.log(deployment -> original).start()) {
            Shop.fill(millrace, 1);
            millrace.view(ORDERS).after(HEAD).search("");
        }

        assertFails(Code.LOG_MISMATCH, () -> builder.log(deployment -> regrown).start())
                .contains("no longer has", "`site`");
    }

    @Test
    void aClusterRefusesAnEmbeddedPartThatIsInUse() {
        Millrace.Builder member = Millrace.builder()
                .data(data)
                .cluster(Cluster.builder().port(Ports.free()))
                .view(ORDERS);

        assertFails(Code.INVALID_CONFIGURATION, member::start).contains("`log` is embedded", "postgresql://");
        assertFails(Code.INVALID_CONFIGURATION, () -> member.log("mysql://root:secret@db"))
                .contains("`log`")
                .doesNotContain("secret");
    }

    @Test
    void aClosedInstanceSaysSoAndFreesItsDirectory() {
        Millrace.Builder builder = Millrace.builder().data(data).view(ORDERS);
        Millrace millrace = builder.start();
        ViewReader<Order> orders = millrace.view(ORDERS);
        assertFails(Code.DATA_IN_USE, builder::start)
                .contains(data.getFileName().toString());

        millrace.close();

        assertFails(Code.CLOSED, () -> orders.get("order-1"));
        assertFails(Code.CLOSED, () -> Shop.fill(millrace, 1));
        assertThat(millrace.health().ready()).isFalse();
        builder.start().close();
    }
}
