package dev.millrace.acceptance.library;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.Millrace;
import dev.millrace.acceptance.Site;
import dev.millrace.backend.Backend;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.query.Query;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.FaultProxy;
import dev.millrace.testsupport.PostgresServer;
import dev.millrace.testsupport.Servers;
import dev.millrace.view.ViewReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real stores go back to an earlier state, under a running service or between two starts. */
class RewoundStoresTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"ELASTICSEARCH, false", "OPENSEARCH, true", ", false", ", true"})
    void afterAFailoverToAStandbyThatLaggedNoCopyServesALostEvent(Servers search, boolean restarts) {
        try (var primary = PostgresServer.create();
                var standby = primary.standby();
                var host = FaultProxy.before(primary.address());
                Site site = site(host.reroute(primary.address()), search)) {
            loseEvents(
                    site.builder(directory),
                    restarts,
                    () -> {
                        standby.awaitReplayOf(primary);
                        standby.stopReceiving();
                    },
                    () -> {
                        primary.stop();
                        standby.promote();
                        host.retarget(standby.port());
                    });
        }
    }

    @Test
    void afterADumpIsRestoredNoCopyServesALostEvent() {
        var dump = new AtomicReference<String>();
        try (var server = PostgresServer.create();
                Site site = site(server.address(), Servers.ELASTICSEARCH)) {
            loseEvents(site.builder(directory), true, () -> dump.set(server.dump()), () -> server.restore(dump.get()));
        }
    }

    @ParameterizedTest
    @CsvSource({"search", "documents", "log documents", "log documents search"})
    void olderFilesOfTheEmbeddedStoresAreNotTakenForComplete(String stores) throws IOException {
        Path data = directory.resolve("data");
        Millrace.Builder builder = Millrace.builder().data(data).view(Shop.ORDERS);
        try (Millrace millrace = builder.start()) {
            place(millrace, "kept");
        }
        copy(data, directory.resolve("older"));
        Position last;
        try (Millrace millrace = builder.start()) {
            last = place(millrace, "later");
        }
        for (String store : stores.split(" ", -1)) {
            Files.move(data.resolve(store), directory.resolve(store));
            Files.move(directory.resolve("older").resolve(store), data.resolve(store));
        }

        try (Millrace millrace = builder.start()) {
            if (stores.contains("log")) {
                assertGoesOnWithout(millrace, last);
            } else {
                assertHolds(millrace, "kept", "later");
            }
        }
    }

    private static void loseEvents(Millrace.Builder builder, boolean restarts, Runnable fallBehind, Runnable goBack) {
        Position lost;
        try (Millrace millrace = builder.view(Shop.ORDERS).start()) {
            place(millrace, "kept");
            fallBehind.run();
            millrace.log().append("order-kept", Expected.any(), new Shop.Paid(BigDecimal.TEN));
            lost = place(millrace, "lost");
            if (!restarts) {
                goBack.run();
                assertGoesOnWithout(millrace, lost);
                return;
            }
        }
        goBack.run();
        try (Millrace millrace = builder.view(Shop.ORDERS).start()) {
            assertGoesOnWithout(millrace, lost);
        }
    }

    private static void assertGoesOnWithout(Millrace millrace, Position lost) {
        await().atMost(Duration.ofMinutes(1))
                .ignoreException(MillraceException.class)
                .until(() -> millrace.log().head() != null);
        assertHolds(millrace, "kept");
        for (String name : List.of("new", "newer", "newest")) {
            assertThat(place(millrace, name)).isGreaterThan(lost);
        }
        millrace.log().append("order-kept", Expected.any(), new Shop.Paid(BigDecimal.ONE));

        assertHolds(millrace, "kept", "new", "newer", "newest");
        assertThat(millrace.view(Shop.ORDERS)
                        .after(Shop.HEAD)
                        .search("", Query.where("paid = 1"))
                        .total())
                .isOne();
        assertFails(Code.UNKNOWN_POSITION, () -> millrace.log().subscribe(lost, Filter.ALL));
        assertFails(
                Code.UNKNOWN_POSITION,
                () -> millrace.view(Shop.ORDERS).after(lost).get("order-kept"));
        assertThat(millrace.control("orders").verify().differences()).isEmpty();
    }

    /** The first answer must be right: a read may wait for that, but may not be wrong meanwhile. */
    private static void assertHolds(Millrace millrace, String... customers) {
        ViewReader<Shop.Order> orders = millrace.view(Shop.ORDERS).after(Shop.HEAD);
        assertThat(orders.search("").hits())
                .extracting(hit -> hit.document().customer())
                .containsExactlyInAnyOrder(customers);
        assertThat(orders.query(Query.all()).documents())
                .extracting(found -> found.document().customer())
                .containsExactlyInAnyOrder(customers);
    }

    /** Places an order, and waits until every copy has it. */
    private static Position place(Millrace millrace, String customer) {
        Position position = millrace.log()
                .append("order-" + customer, Expected.none(), new Shop.Placed(customer, "kettle"))
                .position();
        millrace.view(Shop.ORDERS).after(Shop.HEAD).search("");
        return position;
    }

    private static Site site(String postgres, Servers search) {
        return new Site(
                Deployments.freshName(), postgres, postgres, search == null ? Backend.EMBEDDED : search.address());
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
    }
}
