package dev.millrace.internal.consumer;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.List;
import java.util.function.Supplier;

/** One consumer's meters. The gauges' values are worked out when somebody reads them. */
final class ConsumerMeters implements AutoCloseable {
    private final MeterRegistry registry;
    private final Counter failures;
    private final List<Meter> all;

    ConsumerMeters(MeterRegistry registry, String consumer, Supplier<Number> lag, Supplier<Number> heldStreams) {
        this.registry = registry;
        Tags tags = Tags.of("consumer", consumer);
        this.failures = Counter.builder("millrace.consumer.failures")
                .description("Calls of a consumer's handler that threw on this member, retries too")
                .tags(tags)
                .register(registry);
        this.all = List.of(
                failures,
                Gauge.builder("millrace.consumer.lag.events", lag)
                        .description("Events that a consumer has yet to read, or holds back")
                        .tags(tags)
                        .register(registry),
                Gauge.builder("millrace.consumer.held.streams", heldStreams)
                        .description("Streams that wait behind an event on which a consumer fails")
                        .tags(tags)
                        .register(registry));
    }

    void failed() {
        failures.increment();
    }

    @Override
    public void close() {
        all.forEach(registry::remove);
    }
}
