package dev.millrace.acceptance.library;

import static dev.millrace.acceptance.library.Shop.HEAD;
import static dev.millrace.acceptance.library.Shop.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.Millrace;
import dev.millrace.acceptance.library.Shop.Order;
import dev.millrace.acceptance.library.Shop.Paid;
import dev.millrace.acceptance.library.Shop.Placed;
import dev.millrace.api.AsyncCollection;
import dev.millrace.api.AsyncMillrace;
import dev.millrace.api.AsyncViewReader;
import dev.millrace.api.MillraceApi;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.command.Entity;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.async.AsyncCalls;
import dev.millrace.json.Json;
import dev.millrace.log.Appended;
import dev.millrace.log.Criteria;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.query.Query;
import dev.millrace.view.Part;
import dev.millrace.view.View;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AsyncTest {
    private static final Entity<Placed> PLACED =
            Entity.of("order-", Placed.class).on(Placed.class, (none, placed) -> placed);

    @TempDir
    Path data;

    @Test
    void eachKindOfCallAnswersAsItsBlockingFormDoes() {
        try (Millrace millrace = Millrace.builder().data(data).view(ORDERS).start()) {
            AsyncMillrace async = millrace.async();
            var placed = new Placed("ada", "blue kettle");
            Position first = async.decide("c1", command -> command.append(PLACED, "1", placed))
                    .join();
            async.log()
                    .append(
                            "order-1",
                            Expected.exists(),
                            NewEvent.of(new Paid(BigDecimal.TEN)).withTags("paid"))
                    .join();
            AsyncViewReader<Order> orders = async.view(ORDERS).after(HEAD);
            AsyncCollection<Placed> drafts = async.collection(CollectionDefinition.of("drafts", Placed.class));

            assertThat(orders.get("order-1").join().orElseThrow().paid()).isEqualTo(BigDecimal.TEN);
            assertThat(orders.asOf(first).get("order-1").join().orElseThrow().paid())
                    .isZero();
            assertThat(orders.query(Query.where("customer = 'ada'")).join().documents())
                    .hasSize(1);
            assertThat(orders.search("kettle").join().total()).isEqualTo(1);
            assertThat(async.sql("SELECT customer FROM orders WHERE paid = ?", List.of(10), HEAD)
                            .join()
                            .rows())
                    .containsExactly(List.of("ada"));
            assertThat(async.log().query(Criteria.tag("paid")).join())
                    .isEqualTo(millrace.log().query(Criteria.tag("paid")));
            assertThat(async.entity(PLACED).get("1").join()).contains(placed);
            assertThat(async.entity(PLACED).asOf(Position.START).get("1").join())
                    .isEmpty();
            drafts.put("a", placed).join();
            assertThat(drafts.get("a").join().orElseThrow().document()).isEqualTo(placed);
            drafts.delete("a").join();
            assertThat(drafts.getFresh("a").join()).isEmpty();
            assertFutureFails(Code.NOT_FOUND, async.view("absent").get("a"));
            assertFutureFails(Code.INVALID_INPUT, orders.get(""));
        }
    }

    @Test
    void aListMayBeUsedAgainAtOnce(@TempDir Path own) {
        try (Millrace millrace = Millrace.builder().data(own).start()) {
            List<Object> buffer = new ArrayList<>();
            List<CompletableFuture<Appended>> calls = new ArrayList<>();
            for (int n = 0; n < 100; n++) {
                buffer.add(NewEvent.of("Counted", n));
                calls.add(millrace.async().log().append("s", Expected.any(), buffer));
                buffer.clear();
            }
            calls.forEach(CompletableFuture::join);

            assertThat(millrace.log().events("s").map(event -> event.data(Integer.class)))
                    .hasSize(100)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void theCallerDoesNotWaitForAStoreToOpen() {
        try (Millrace millrace = Millrace.builder().data(data).start()) {
            Thread caller = Thread.currentThread();
            var opener = new AtomicReference<Thread>();
            var watched = (MillraceApi) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {MillraceApi.class}, (proxy, method, arguments) -> {
                        assertThat(Thread.currentThread()).isNotSameAs(caller);
                        opener.set(Thread.currentThread());
                        return method.invoke(millrace, arguments);
                    });
            try (var calls = new AsyncCalls()) {
                var async = new AsyncMillrace(watched, calls);

                assertThat(async.log().head().join()).isEqualTo(Position.START);
                assertThat(async.entity(PLACED).asOf(Position.START).get("1").join())
                        .isEmpty();
                assertThat(async.collection(CollectionDefinition.of("drafts", Placed.class))
                                .get("a")
                                .join())
                        .isEmpty();
                assertFutureFails(Code.NOT_FOUND, async.view(ORDERS).after(HEAD).get("a"));
                assertThat(opener.get().getName()).startsWith("millrace async");
            }
        }
    }

    @Test
    void readsThatWaitForAViewHoldUpNoOtherAndEndWithTheInstance() {
        CompletableFuture<?> cutOff;
        try (Millrace millrace = Millrace.builder().data(data).view(ORDERS).start()) {
            Shop.fill(millrace, 1);
            Shop.paid(millrace, 0);
            Position reached = millrace.log().head();
            AsyncViewReader<Order> orders = millrace.async().view(ORDERS);
            millrace.control("orders").pause(Part.GRID);
            millrace.log().append("order-0", Expected.any(), new Paid(BigDecimal.TEN));
            var waiting = Stream.generate(() -> orders.after(HEAD).get("order-0"))
                    .limit(200)
                    .toList();

            assertThat(orders.after(reached).get("order-0").join().orElseThrow().paid())
                    .isZero();
            assertFutureFails(
                    Code.NOT_CAUGHT_UP,
                    orders.after(HEAD.waitingUpTo(Duration.ofMillis(20))).get("order-0"));
            assertThat(waiting).noneMatch(CompletableFuture::isDone);
            millrace.control("orders").resume(Part.GRID);
            assertThat(waiting)
                    .allMatch(read -> read.join().orElseThrow().paid().intValue() == 10);

            millrace.control("orders").pause(Part.GRID);
            millrace.log().append("order-0", Expected.any(), new Paid(BigDecimal.TEN));
            cutOff = orders.after(HEAD).get("order-0");
        }
        assertFutureFails(Code.CLOSED, cutOff);
    }

    @Test
    void cancellingAReadOfThePastStopsItsReplay() {
        var replayer = new CompletableFuture<Thread>();
        var folded = new AtomicInteger();
        View<Json> slow = View.of("slow", Json.class).onEvent("T", (document, event) -> {
            if (Thread.currentThread().getName().endsWith("replay")) {
                replayer.complete(Thread.currentThread());
                folded.incrementAndGet();
                LockSupport.parkNanos(50_000_000);
            }
            return Json.EMPTY_OBJECT;
        });
        try (Millrace millrace = Millrace.builder().data(data).view(slow).start()) {
            Position last = millrace.log()
                    .append("s", Expected.any(), Collections.nCopies(1_000, NewEvent.of("T", 0)))
                    .position();
            CompletableFuture<?> read = millrace.async().view(slow).asOf(last).get("s");
            Thread thread = replayer.join();

            read.cancel(true);
            await().atMost(HEAD.patience()).until(() -> !thread.isAlive());
            assertThat(folded.get()).isLessThan(1_000);
        }
    }

    private static void assertFutureFails(Code code, CompletableFuture<?> future) {
        assertThatThrownBy(future::join)
                .cause()
                .isInstanceOfSatisfying(
                        MillraceException.class,
                        e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
    }
}
