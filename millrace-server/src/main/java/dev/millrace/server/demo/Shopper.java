package dev.millrace.server.demo;

import dev.millrace.client.MillraceClient;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.server.config.Durations;
import dev.millrace.view.After;
import dev.millrace.view.ViewReader;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Places one order after another, and reads each back by key and by search. */
final class Shopper implements AutoCloseable {
    private final MillraceClient client;
    private final CompletableFuture<Integer> placed;
    private volatile boolean stopped;

    Shopper(String url) {
        client = MillraceClient.builder().url(url).retryFor(Duration.ZERO).connect();
        placed = CompletableFuture.supplyAsync(this::shop, work -> new Thread(work, "millrace-shopper").start());
    }

    /** Returns how many orders were placed and found, or throws what went wrong with the first that was not. */
    int finish() {
        stopped = true;
        try {
            return placed.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof MillraceException known ? known : e;
        }
    }

    @Override
    public void close() {
        stopped = true;
        placed.exceptionally(failure -> 0).join();
        client.close();
    }

    private int shop() {
        int orders = 0;
        do {
            place(Shop.ORDERS + ++orders);
        } while (!stopped);
        return orders;
    }

    private void place(int order) {
        String stream = "order-" + order;
        String word = "no" + order;
        var event = NewEvent.of("Placed", Map.of("customer", "guest", "item", "voucher " + word));
        Position position = client.log().append(stream, Expected.any(), event).position();
        ViewReader<Json> orders = client.view("orders")
                .after(After.of(position).waitingUpTo(Durations.parse(Demo.WAIT).orElseThrow()));
        if (orders.get(stream).isEmpty() || orders.search(word).total() != 1) {
            throw Code.NOT_FOUND.failure("a read or a search did not find " + stream + " after it was placed");
        }
    }
}
