package dev.millrace.internal.log.append;

import dev.millrace.log.Appended;
import dev.millrace.log.AppendedAll;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Measures appends, from the call to its answer. */
public final class AppendMeters {
    private final Timer appends;
    private final Counter events;

    public AppendMeters(MeterRegistry registry) {
        appends = Timer.builder("millrace.appends")
                .description("Appends that succeeded, and how long they took to be durable")
                .publishPercentileHistogram()
                .minimumExpectedValue(Duration.ofNanos(100_000))
                .maximumExpectedValue(Duration.ofSeconds(10))
                .register(registry);
        events = Counter.builder("millrace.events.appended")
                .description("Events that this process added to the log, repeats aside")
                .register(registry);
    }

    public void record(long startNanos, AppendedAll answer) {
        appends.record(System.nanoTime() - startNanos, TimeUnit.NANOSECONDS);
        int appended = 0;
        for (Appended result : answer.results()) {
            appended += result.appended();
        }
        events.increment(appended);
    }
}
