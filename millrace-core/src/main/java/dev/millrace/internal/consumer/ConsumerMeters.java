package dev.millrace.internal.consumer;

import dev.millrace.consumer.ConsumerStatus;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** One consumer's meters. The gauges' values are worked out when somebody reads them. */
final class ConsumerMeters implements AutoCloseable {
    private final MeterRegistry registry;
    private final Counter failures;
    private final Counter timeouts;
    private final List<Meter> all;

    ConsumerMeters(
            MeterRegistry registry,
            String consumer,
            Supplier<Optional<ConsumerStatus>> status,
            Supplier<Number> overdue) {
        this.registry = registry;
        Tags tags = Tags.of("consumer", consumer);
        this.failures = Counter.builder("millrace.consumer.failures")
                .description("Calls of a consumer's handler that threw on this member, retries too")
                .tags(tags)
                .register(registry);
        this.timeouts = Counter.builder("millrace.consumer.timeouts")
                .description("Calls of a consumer's handler that passed their time limit on this member")
                .tags(tags)
                .register(registry);
        this.all = List.of(
                failures,
                timeouts,
                Gauge.builder("millrace.consumer.overdue.calls", overdue)
                        .description(
                                "Calls of a consumer's handler that are past their time limit, and still run on this member")
                        .tags(tags)
                        .register(registry),
                Gauge.builder(
                                "millrace.consumer.lag.events",
                                () -> status.get().map(ConsumerStatus::lag).orElse(0L))
                        .description("Events that a consumer has yet to read, or holds back")
                        .tags(tags)
                        .register(registry),
                Gauge.builder(
                                "millrace.consumer.held.streams",
                                () -> status.get()
                                        .map(ConsumerStatus::heldStreams)
                                        .orElse(0L))
                        .description("Streams that wait behind an event on which a consumer fails")
                        .tags(tags)
                        .register(registry));
    }

    void failed() {
        failures.increment();
    }

    void timedOut() {
        timeouts.increment();
    }

    @Override
    public void close() {
        all.forEach(registry::remove);
    }
}
