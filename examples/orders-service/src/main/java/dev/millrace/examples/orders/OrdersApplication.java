package dev.millrace.examples.orders;

import dev.millrace.query.Field;
import dev.millrace.view.View;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** The service. The starter finds the view among its beans. */
@SpringBootApplication
public class OrdersApplication {
    public static void main(String[] arguments) {
        SpringApplication.run(OrdersApplication.class, arguments);
    }

    @Bean
    View<Order> orders() {
        return View.of("orders", Order.class)
                .streams(OrdersController.STREAMS)
                .on(Order.Placed.class, (order, placed) -> Order.of(placed))
                .on(Order.Paid.class, (order, paid) -> order == null ? null : order.plus(paid))
                .field(Field.keyword("customer").indexed())
                .field(Field.text("note"))
                .field(Field.number("paid"))
                .searchable();
    }
}
