package dev.millrace.acceptance.library;

import static dev.millrace.acceptance.Eventually.eventually;
import static dev.millrace.acceptance.library.Shop.HEAD;
import static dev.millrace.acceptance.library.Shop.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.Millrace;
import dev.millrace.acceptance.Follow;
import dev.millrace.acceptance.Site;
import dev.millrace.acceptance.Stack;
import dev.millrace.cluster.Cluster;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.index.Hits;
import dev.millrace.index.Search;
import dev.millrace.log.Append;
import dev.millrace.log.Expected;
import dev.millrace.log.Position;
import dev.millrace.query.Query;
import dev.millrace.testsupport.Ports;
import dev.millrace.view.Part;
import dev.millrace.view.View;
import dev.millrace.view.ViewReader;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several members of one Java application. */
class RollingDeployTest {
    record Charged(long cents) {}

    record Owed(long owedCents) {}

    record Balance(long balanceCents) {}

    private static final View<Owed> OWED = View.of("accounts", Owed.class)
            .on(Charged.class, (old, charge) -> new Owed((old == null ? 0 : old.owedCents) + charge.cents))
            .searchable();
    private static final View<Balance> BALANCE = View.of("accounts", Balance.class)
            .version(2)
            .on(Charged.class, (old, charge) -> new Balance((old == null ? 0 : old.balanceCents) + charge.cents))
            .searchable();

    private long paid;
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
                followsWritesOfBoth(first, second);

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

    @Test
    void membersWithDocumentsOfDifferentTypesAreRightOrRefuseThroughADeployAndItsRollback() {
        try (Site site = Stack.POSTGRES_ELASTICSEARCH.fresh()) {
            try (Millrace old = member(site, 0).view(OWED).start()) {
                pay(old);
                try (Millrace fresh = member(site, 1).view(BALANCE).start()) {
                    payAndReadUntil(2, old, fresh);
                    fresh.control("accounts").rollback();
                    payAndReadUntil(1, old, fresh);
                    old.control("accounts").rollback();
                    payAndReadUntil(2, old, fresh);
                }
            }
            try (Millrace fresh = member(site, 1).view(BALANCE).start();
                    Millrace redeployed = member(site, 2).view(OWED).start()) {
                payAndReadUntil(2, redeployed, fresh);
            }
        }
    }

    /** Ten keys lie with both members. The orders are cancelled again, and so leave nothing. */
    private static void followsWritesOfBoth(Millrace writer, Millrace reader) {
        ViewReader<Shop.Order> orders = reader.view(ORDERS).after(HEAD);
        try (var query = Follow.of(orders.live(Query.where("customer = 'live'")));
                var search = Follow.of(orders.live(Search.of("lamp")))) {
            for (int step = 1; step <= 20; step++) {
                Object event = step <= 10 ? new Shop.Placed("live", "lamp") : new Shop.Cancelled();
                writer.log().append("order-live" + step % 10, Expected.any(), event);
                int placed = Math.min(step, 20 - step);
                query.shows(page -> page.documents().size(), placed);
                search.shows(page -> (int) page.total(), placed);
            }
        }
    }

    /** Goes on until a version is live and both members answer. */
    private void payAndReadUntil(int liveVersion, Millrace old, Millrace fresh) {
        await().atMost(Duration.ofMinutes(3)).pollInSameThread().until(() -> {
            boolean isLive = fresh.control("accounts").status().version() == liveVersion;
            Position position = pay(old);
            return Stream.of(
                                    answers(old.view(OWED).after(position), new Owed(paid)),
                                    answers(fresh.view(BALANCE).after(position), new Balance(paid)))
                            .allMatch(answered -> answered)
                    && isLive;
        });
    }

    private Position pay(Millrace millrace) {
        paid += 1_990;
        return millrace.log()
                .append("account-1", Expected.any(), new Charged(1_990))
                .position();
    }

    private static <T> boolean answers(ViewReader<T> reader, T right) {
        try {
            assertThat(reader.get("account-1")).contains(right);
            assertThat(reader.search("").hits()).extracting(Hits.Hit::document).containsExactly(right);
            return true;
        } catch (MillraceException refusal) {
            assertThat(refusal.code()).isIn(Code.NOT_CAUGHT_UP, Code.UNAVAILABLE);
            return false;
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
