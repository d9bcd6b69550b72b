package dev.millrace.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.json.Json;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Version;
import dev.millrace.query.Field;
import dev.millrace.view.Problem;
import dev.millrace.view.View;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ViewScenarioTest {
    record Placed(String customer) {}

    record Paid(int amount) {}

    record Cancelled() {}

    record Order(String customer, int paid) {}

    private static final View<Order> ORDERS = View.of("orders", Order.class)
            .streams("order-")
            .on(Placed.class, (order, placed) -> new Order(placed.customer(), 0))
            .on(Paid.class, (order, paid) -> new Order(order.customer(), order.paid() + paid.amount()))
            .on(Cancelled.class, (order, cancelled) -> null);

    private final ViewScenario<Order> scenario = ViewScenario.of(ORDERS)
            .given("order-1", new Placed("ada"), new Paid(2), new Paid(3))
            .given("order-2", new Placed("bob"), new Cancelled())
            .given("order-3", new Paid(1))
            .given("invoice-1", new Placed("cy"));

    @Test
    void trueExpectationsPass() {
        scenario.expect("order-1", new Order("ada", 5))
                .expect("order-1", Json.parse("{\"paid\":5.0,\"customer\":\"ada\"}"))
                .expectNone("order-2")
                .expectNone("invoice-1")
                .expectParked("order-3", "NullPointerException");
        assertThat(scenario.documents()).isEqualTo(Map.of("order-1", new Order("ada", 5)));
    }

    @Test
    void falseExpectationsFailAndShowWhatThereIs() {
        assertThatThrownBy(() -> scenario.expect("order-1", new Order("ada", 4)))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("order-1", "\"paid\":5", "\"paid\":4");
        assertThatThrownBy(() -> scenario.expectNone("order-1")).isInstanceOf(AssertionError.class);
        assertThatThrownBy(() -> scenario.expectNone("order-3")).hasMessageContaining("order-3 is parked");
        assertThatThrownBy(() -> scenario.expectParked("order-1", "")).hasMessageContaining("PRESENT");
        assertThatThrownBy(() -> scenario.expectParked("order-3", "overdrawn")).isInstanceOf(AssertionError.class);
    }

    @Test
    void problemsListFailedKeysAndMisfits() {
        View<Order> view = ORDERS.field(Field.number("customer"))
                .key(event -> event.stream().value().substring(6));
        List<Problem> problems = ViewScenario.of(view)
                .given("order-", new Placed("ada"))
                .given("order-1", new Placed("ada"), new Paid(1))
                .problems();
        assertThat(problems).extracting(Problem::key).containsExactly(null, "1");
        assertThat(problems.get(1).version()).isEqualTo(new Version(1));
        assertThat(problems.get(1).message()).contains("needs a number");
    }

    @Test
    void eventsAreNumberedAndTimedAlikeInEveryRun() {
        View<Json> seen = View.of("seen", Json.class)
                .onEvent("Cancelled", (old, event) -> Json.of(Map.of("at", event.version() + " " + event.time())));
        ViewScenario.of(seen)
                .given("a", new Cancelled(), new Cancelled())
                .given("b", NewEvent.of(new Cancelled()).withTime(Instant.parse("2020-01-01T00:00:00Z")))
                .expect("a", Map.of("at", "1 1970-01-01T00:00:02Z"))
                .expect("b", Map.of("at", "0 2020-01-01T00:00:00Z"));
    }
}
