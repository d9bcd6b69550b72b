package dev.millrace.examples.orders;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.log.Expected;
import dev.millrace.testkit.MillraceExtension;
import dev.millrace.testkit.ViewScenario;
import dev.millrace.view.After;
import dev.millrace.view.View;
import java.math.BigDecimal;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OrdersViewTest {
    private final View<Order> orders = new OrdersApplication().orders();

    @RegisterExtension
    final MillraceExtension extension = MillraceExtension.of(Millrace.builder().view(orders));

    @Test
    void paymentsAddUp() {
        ViewScenario.of(orders)
                .given("order-1", new Order.Placed("ada", "blue kettle"))
                .given("order-1", new Order.Paid(BigDecimal.ONE), new Order.Paid(BigDecimal.TEN))
                .expect("order-1", new Order("ada", "blue kettle", BigDecimal.valueOf(11)))
                .expectNone("order-2");
    }

    @Test
    void aPaymentWithoutAnOrderMakesNone() {
        ViewScenario.of(orders).given("order-1", new Order.Paid(BigDecimal.ONE)).expectNone("order-1");
    }

    @Test
    void anOrderIsFoundByItsNote(Millrace millrace) {
        millrace.log().append("order-1", Expected.none(), new Order.Placed("ada", "blue kettle"));
        After caughtUp = After.HEAD.waitingUpTo(Duration.ofMinutes(1));
        assertThat(millrace.view(orders).after(caughtUp).search("kettle").total())
                .isOne();
    }
}
