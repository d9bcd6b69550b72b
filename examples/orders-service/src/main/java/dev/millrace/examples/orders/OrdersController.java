package dev.millrace.examples.orders;

import dev.millrace.Millrace;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.index.Hits;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Log;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.query.Query;
import dev.millrace.view.View;
import dev.millrace.view.ViewReader;
import java.util.List;
import java.util.Optional;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Each write answers with its position. A client that passes that as {@code after} is sure to read its write. */
@RestController
@RequestMapping("/orders")
class OrdersController {
    static final String STREAMS = "order-";

    private final Log log;
    private final ViewReader<Order> orders;

    record Written(Position position) {}

    OrdersController(Millrace millrace, View<Order> orders) {
        this.log = millrace.log();
        this.orders = millrace.view(orders);
    }

    /** The event's id makes a repeated request harmless. */
    @PutMapping("/{order}")
    Written place(@PathVariable String order, @RequestBody Order.Placed placed) {
        return append(order, Expected.none(), NewEvent.of(placed).withId("placed"));
    }

    @PutMapping("/{order}/payments/{payment}")
    Written pay(@PathVariable String order, @PathVariable String payment, @RequestBody Order.Paid paid) {
        // An event is for ever, so it is checked here rather than in the fold.
        if (paid.amount() == null
                || paid.amount().signum() <= 0
                || Math.abs(paid.amount().scale()) > 2) {
            throw new MillraceException(Code.INVALID_INPUT, "give an amount above 0 with at most two decimals");
        }
        return append(order, Expected.exists(), NewEvent.of(paid).withId("payment-" + payment));
    }

    @GetMapping("/{order}")
    ResponseEntity<Order> get(@PathVariable String order, @RequestParam Optional<String> after) {
        return ResponseEntity.of(reader(after).get(STREAMS + order));
    }

    @GetMapping("/{order}/events")
    List<Event> history(@PathVariable String order) {
        return log.events(STREAMS + order).toList();
    }

    @GetMapping
    Hits<Order> search(
            @RequestParam(defaultValue = "") String q,
            @RequestParam Optional<String> customer,
            @RequestParam Optional<String> cursor,
            @RequestParam Optional<String> after) {
        Query query = customer.map(name -> Query.where("customer = ?", name)).orElse(Query.all());
        return reader(after).search(q, query.cursor(cursor.orElse(null)));
    }

    @ExceptionHandler
    ProblemDetail failed(MillraceException failure) {
        HttpStatus status = switch (failure.code()) {
            case INVALID_INPUT, INVALID_QUERY, TOO_LARGE -> HttpStatus.BAD_REQUEST;
            case VERSION_CONFLICT, EVENT_ID_REUSED -> HttpStatus.CONFLICT;
            default -> HttpStatus.SERVICE_UNAVAILABLE;
        };
        return ProblemDetail.forStatusAndDetail(status, failure.getMessage());
    }

    private Written append(String order, Expected expected, NewEvent event) {
        return new Written(log.append(STREAMS + order, expected, event).position());
    }

    private ViewReader<Order> reader(Optional<String> after) {
        return after.map(Position::parse).map(orders::after).orElse(orders);
    }
}
