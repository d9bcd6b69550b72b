package dev.millrace.acceptance.library;

import dev.millrace.Millrace;
import dev.millrace.log.Append;
import dev.millrace.log.Expected;
import dev.millrace.query.Field;
import dev.millrace.view.After;
import dev.millrace.view.View;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** The events and the view that the library's tests use. */
final class Shop {
    record Placed(String customer, String note) {}

    record Paid(BigDecimal amount) {}

    record Cancelled() {}

    record Order(String customer, String note, BigDecimal paid) {
        Order plus(BigDecimal amount) {
            return new Order(customer, note, paid.add(amount));
        }
    }

    static final After HEAD = After.HEAD.waitingUpTo(Duration.ofMinutes(2));
    static final View<Order> ORDERS = paying(1, (order, paid) -> order.plus(paid.amount()));

    private Shop() {}

    static View<Order> paying(int version, BiFunction<Order, Paid, Order> onPaid) {
        return View.of("orders", Order.class)
                .version(version)
                .streams("order-")
                .on(Placed.class, (order, placed) -> new Order(placed.customer(), placed.note(), BigDecimal.ZERO))
                .on(Paid.class, onPaid)
                .on(Cancelled.class, (order, cancelled) -> null)
                .field(Field.keyword("customer").indexed())
                .field(Field.text("note"))
                .field(Field.number("paid"))
                .searchable();
    }

    /** A version that counts each payment twice. */
    static View<Order> doubling(int version) {
        return paying(version, (order, paid) -> order.plus(paid.amount()).plus(paid.amount()));
    }

    /** Places orders 0 and up, and pays each as much as its number. */
    static void fill(Millrace millrace, int orders) {
        millrace.log()
                .appendAll(IntStream.range(0, orders)
                        .mapToObj(number -> Append.of(
                                "order-" + number,
                                Expected.none(),
                                new Placed("c" + number % 3, "blue kettle"),
                                new Paid(BigDecimal.valueOf(number))))
                        .toList());
    }

    static long paid(Millrace millrace, int order) {
        return millrace.view(ORDERS)
                .after(HEAD)
                .get("order-" + order)
                .orElseThrow()
                .paid()
                .longValueExact();
    }
}
