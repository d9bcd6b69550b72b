package dev.millrace.bench;

import static java.util.Objects.requireNonNull;

import dev.millrace.Millrace;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.log.Append;
import dev.millrace.log.Expected;
import dev.millrace.log.Log;
import dev.millrace.query.Field;
import dev.millrace.view.View;
import dev.millrace.view.ViewControl;
import dev.millrace.view.ViewStatus;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The events that every row uses: about 200 bytes each, ten to a stream, interleaved. */
final class Orders {
    static final int EVENTS_A_STREAM = 10;

    private static final double NEARLY_BUILT = 0.85;
    private static final int BODIES = 1_024;
    private static final List<Json> READY =
            IntStream.range(0, BODIES).mapToObj(number -> Json.of(paid(number))).toList();

    /** A payment. */
    public record Paid(String customer, long amount, String currency, String method, String reference, String note) {}

    /** What an order's payments are folded into. */
    public record Order(String customer, long paid, int payments, String note) {}

    static final View<Order> VIEW = View.of("orders", Order.class)
            .on(Paid.class, Orders::fold)
            .field(Field.keyword("customer"))
            .field(Field.number("paid"))
            .field(Field.text("note"));

    /** The same view in jq. */
    static final Json DEFINITION = Json.of(Map.of(
            "fold",
            "{customer: $event.data.customer, paid: ((.paid // 0) + $event.data.amount), payments: ((.payments // 0) + 1), note: $event.data.note}",
            "fields",
            Map.of("customer", "keyword", "paid", "number", "note", "text")));

    private Orders() {}

    static Paid paid(long number) {
        return new Paid(
                "customer-" + number % 50_000,
                1,
                "EUR",
                "card",
                reference(number),
                "a blue kettle with two cups, wrapped as a gift and sent to door " + number % 1_000);
    }

    static String reference(long number) {
        return new UUID(number * 0x9E3779B97F4A7C15L, number).toString();
    }

    /** Returns JSON that is ready to send, so that no side's figure includes making it. */
    static Json body(long number) {
        return READY.get((int) (number % BODIES));
    }

    /** Returns a writer's stream for its n-th event. Each writer goes round ten streams until they are full. */
    static long streamOf(long number) {
        return number / (EVENTS_A_STREAM * EVENTS_A_STREAM) * EVENTS_A_STREAM + number % EVENTS_A_STREAM;
    }

    static long versionOf(long number) {
        return number / EVENTS_A_STREAM % EVENTS_A_STREAM;
    }

    static Expected expectedOf(long number) {
        return versionOf(number) == 0 ? Expected.none() : Expected.version(versionOf(number) - 1);
    }

    /** Appends events that go round all the streams, so that two of one stream lie as far apart as they can. */
    static void fill(Log log, int events, int streams) {
        fill(log, events, number -> Append.of("order-" + number % streams, Expected.any(), paid(number)));
    }

    static void fill(Log log, int events, IntFunction<Append> append) {
        for (int first = 0; first < events; first += Limits.APPEND_EVENTS) {
            log.appendAll(IntStream.range(first, Math.min(events, first + Limits.APPEND_EVENTS))
                    .mapToObj(append)
                    .toList());
        }
    }

    /** Starts a build, and returns the seconds until it is live. */
    static double secondsToBuild(Millrace millrace, Function<ViewControl, ViewStatus> start) throws Exception {
        ViewControl control = millrace.control(VIEW.name());
        return Run.seconds(() -> {
            int generation = requireNonNull(start.apply(control).building()).generation();
            Run.await(() -> {
                ViewStatus status = control.status();
                if (status.generation() == generation) {
                    return true;
                }
                // A status costs several requests, which must not take the build's cores.
                if (requireNonNull(status.building()).progress() < NEARLY_BUILT) {
                    Thread.sleep(150);
                }
                return false;
            });
        });
    }

    static long totalPaid(Millrace millrace) {
        Object sum = millrace.sql("SELECT sum(paid) FROM orders", List.of(), Run.HEAD)
                .rows()
                .get(0)
                .get(0);
        return ((BigDecimal) requireNonNull(sum)).longValueExact();
    }

    static Order fold(@Nullable Order order, Paid paid) {
        return order == null
                ? new Order(paid.customer, paid.amount, 1, paid.note)
                : new Order(paid.customer, order.paid + paid.amount, order.payments + 1, paid.note);
    }
}
