package dev.millrace.server.demo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Places one order after another, and reads each back by key and by search. */
final class Shopper implements AutoCloseable {
    private final ApiClient client;
    private final CompletableFuture<Integer> placed;
    private volatile boolean stopped;

    Shopper(String url) {
        client = new ApiClient(url, null, null, Duration.ZERO);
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
        var event = Map.of("type", "Placed", "data", Map.of("customer", "guest", "item", "voucher " + word));
        String position = client.call(ApiCall.post("streams", stream).withBody(Map.of("events", List.of(event))))
                .as(JsonNode.class)
                .path("position")
                .asText();
        read(ApiCall.get("views", "orders", "documents", stream), position);
        if (read(ApiCall.get("views", "orders", "search").with("q", word), position)
                        .get("total")
                        .asLong()
                != 1) {
            throw Code.NOT_FOUND.failure("a search did not find " + stream + " after it was placed");
        }
    }

    private JsonNode read(ApiCall request, String position) {
        return client.call(request.with("after", position).with("wait", Demo.WAIT))
                .as(JsonNode.class);
    }
}
