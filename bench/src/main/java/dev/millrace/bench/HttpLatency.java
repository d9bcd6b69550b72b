package dev.millrace.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/**
 * Appends and key reads over HTTP at a fixed rate. Each request is timed from when it was due, not from when it was
 * sent, so a stall counts against every request that it held up.
 */
final class HttpLatency {
    private static final int PER_SECOND = 500;
    private static final int KEYS = 1_000;
    private static final int WARM_UPS = 1;
    private static final int TRIALS = 3;
    private static final int MOST_IN_FLIGHT = 64;

    private HttpLatency() {}

    static void run(Run run) throws Exception {
        try (var server = new ServerProcess(run.freshDirectory())) {
            server.importAndFold(Growth.file(run, KEYS, KEYS));
            Http http = server.http();
            measure(
                    run,
                    "http-append",
                    number -> http.sendAsync(
                            "POST",
                            "/streams/order-" + number % KEYS,
                            ("{\"events\":[{\"type\":\"Paid\",\"data\":" + Orders.body(number) + "}]}")
                                    .getBytes(UTF_8)));
            measure(
                    run,
                    "http-get",
                    number -> http.sendAsync("GET", "/views/orders/documents/order-" + number % KEYS, new byte[0]));
        }
    }

    private static void measure(Run run, String name, IntFunction<CompletableFuture<String>> call)
            throws InterruptedException {
        // At the measured rate, the compiler would keep a core busy for minutes.
        atFixedRate(run.size(10_000, 60_000), Integer.MAX_VALUE, call);
        List<Histogram> trials = new ArrayList<>();
        for (int trial = 0; trial < WARM_UPS + TRIALS; trial++) {
            trials.add(atFixedRate(run.size(2, 6) * PER_SECOND, PER_SECOND, call));
        }
        for (int percentile : List.of(50, 99)) {
            List<Double> millis = trials.stream()
                    .skip(WARM_UPS)
                    .map(times -> times.getValueAtPercentile(percentile) / 1e6)
                    .toList();
            run.report(new Result(name + "-p" + percentile, "ms", millis, List.of()));
        }
    }

    private static Histogram atFixedRate(int requests, int perSecond, IntFunction<CompletableFuture<String>> call)
            throws InterruptedException {
        Histogram times = new ConcurrentHistogram(3);
        var slots = new Semaphore(MOST_IN_FLIGHT);
        List<CompletableFuture<String>> calls = new ArrayList<>();
        long began = System.nanoTime();
        for (int number = 0; number < requests; number++) {
            long due = began + number * 1_000_000_000L / perSecond;
            while (System.nanoTime() < due) {
                LockSupport.parkNanos(due - System.nanoTime());
            }
            slots.acquire();
            calls.add(call.apply(number).whenComplete((body, failure) -> {
                times.recordValue(System.nanoTime() - due);
                slots.release();
            }));
        }
        calls.forEach(CompletableFuture::join);
        return times;
    }
}
