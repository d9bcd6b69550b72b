package dev.millrace.examples.orders;

import java.math.BigDecimal;

/** An order as it stands after its events. */
record Order(String customer, String note, BigDecimal paid) {
    record Placed(String customer, String note) {}

    record Paid(BigDecimal amount) {}

    static Order of(Placed placed) {
        return new Order(placed.customer(), placed.note(), BigDecimal.ZERO);
    }

    Order plus(Paid payment) {
        return new Order(customer, note, paid.add(payment.amount()));
    }
}
