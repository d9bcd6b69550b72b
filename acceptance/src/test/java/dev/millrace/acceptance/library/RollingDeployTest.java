package dev.millrace.acceptance.library;

import static dev.millrace.acceptance.Eventually.eventually;
import static dev.millrace.acceptance.library.Shop.HEAD;
import static dev.millrace.acceptance.library.Shop.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.acceptance.Site;
import dev.millrace.acceptance.Stack;
import dev.millrace.cluster.Cluster;
import dev.millrace.log.Append;
import dev.millrace.log.Expected;
import dev.millrace.query.Query;
import dev.millrace.testsupport.Ports;
import dev.millrace.view.Part;
import dev.millrace.view.View;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several members of one Java application. */
class RollingDeployTest {
    private final List<Integer> ports = List.of(Ports.free(), Ports.free(), Ports.free());

    @TempDir
    Path data;

    @Test
    void membersShareTheWorkAndRollOverToANewVersionOfAView() {
        Set<String> foldedOn = ConcurrentHashMap.newKeySet();
        try (Site site = Stack.POSTGRES_ELASTICSEARCH.fresh();
                Millrace second =
                        member(site, 1).view(noting("second", foldedOn)).start()) {
            Millrace first = member(site, 0).view(noting("first", foldedOn)).start();
            try (first) {
                eventually(() -> assertThat(
                                second.cluster().assignment().partitions().size())
                        .isEqualTo(128));
                Shop.fill(first, 100);
                assertThat(second.view(ORDERS).after(HEAD).search("kettle").total())
                        .isEqualTo(100);
                assertThat(foldedOn).containsExactlyInAnyOrder("first", "second");

                first.control("orders").pause(Part.GRID);
                second.log()
                        .appendAll(IntStream.range(0, 100)
                                .mapToObj(order ->
                                        Append.of("order-" + order, Expected.any(), new Shop.Paid(BigDecimal.ONE)))
                                .toList());
                assertThat(second.control("orders").status().lag().grid()).isEqualTo(100);
                assertThat(second.view(ORDERS).query(Query.where("paid = 0")).documents())
                        .hasSize(1);
                second.control("orders").resume(Part.GRID);
                assertThat(Shop.paid(first, 7)).isEqualTo(8);
            }

            try (Millrace upgraded = member(site, 2).view(Shop.doubling(2)).start()) {
                eventually(() ->
                        assertThat(second.control("orders").status().version()).isEqualTo(2));
                second.log().append("order-7", Expected.any(), new Shop.Paid(BigDecimal.ONE));
                assertThat(Shop.paid(second, 7))
                        .as("read on a member that lacks the new fold")
                        .isEqualTo(18);

                upgraded.control("orders").rollback();

                eventually(() -> assertThat(upgraded.control("orders").status().version())
                        .isEqualTo(1));
                assertThat(Shop.paid(upgraded, 7)).isEqualTo(9);
                assertThat(second.control("orders").verify().differences()).isEmpty();
            }
        }
    }

    private Millrace.Builder member(Site site, int number) {
        return site.builder(data)
                .cluster(Cluster.builder()
                        .port(ports.get(number))
                        .seeds(ports.stream().map(port -> "127.0.0.1:" + port).toList()));
    }

    private static View<Shop.Order> noting(String member, Set<String> foldedOn) {
        return Shop.paying(1, (order, paid) -> {
            foldedOn.add(member);
            return order.plus(paid.amount());
        });
    }
}
