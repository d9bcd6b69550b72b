package dev.millrace.server.demo;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;

/** The demo's made-up shop: the same orders each time, and two versions of a view of them. */
final class Shop {
    static final int ORDERS = 2_000;

    static final String FIRST_VIEW = """
            views:
              orders:
                streams: order-
                fold: |
                  if $event.type == "Placed" then $event.data | {customer, item, paid: 0}
                  elif $event.type == "Paid" and . != null then .paid += $event.data.amount
                  elif $event.type == "Cancelled" then null
                  else . end
                fields: {customer: keyword, item: text, paid: number}
                indexes: [customer]
                search: true
            """;

    static final String SECOND_VIEW = FIRST_VIEW
            .replace("    streams:", "    version: 2\n    streams:")
            .replace(".paid += $event.data.amount", ".paid += $event.data.amount | .paidAt = $event.time");

    private static final List<String> CUSTOMERS = List.of("ada", "bruno", "chen", "dara", "emil", "zoë");
    private static final List<String> COLOURS = List.of("blue", "copper", "green", "red", "white");
    private static final List<String> GOODS = List.of("kettle", "lamp", "teapot", "blanket", "bowl", "clock", "stool");
    private static final Instant OPENING = Instant.parse("2024-03-01T09:00:00Z");

    private Shop() {}

    /** Returns the shop's history as CSV. Every order is placed; every tenth is cancelled, and the others are paid. */
    static String history() {
        var random = new Random(1);
        var csv = new StringBuilder("order,event,time,customer,item,amount\n");
        for (int order = 1; order <= ORDERS; order++) {
            Instant placed = OPENING.plus(Duration.ofMinutes(7L * order));
            String customer = pick(CUSTOMERS, random);
            String item = pick(COLOURS, random) + " " + pick(GOODS, random);
            BigDecimal price = BigDecimal.valueOf(500 + random.nextInt(9_000), 2);
            csv.append(order + ",Placed," + placed + "," + customer + "," + item + ",\n");
            csv.append(order + (order % 10 == 0 ? ",Cancelled," : ",Paid,") + placed.plusSeconds(90) + ",,,"
                    + (order % 10 == 0 ? "" : price) + "\n");
        }
        return csv.toString();
    }

    private static String pick(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
