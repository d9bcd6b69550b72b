package dev.millrace.internal.source;

import dev.millrace.source.SourceStatus;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** The meters of a member's sources. The gauges' values are worked out when somebody reads them. */
final class SourceMeters implements AutoCloseable {
    private final MeterRegistry registry;
    private final Set<Meter> all = ConcurrentHashMap.newKeySet();

    SourceMeters(MeterRegistry registry) {
        this.registry = registry;
    }

    void cover(String source, Supplier<Optional<SourceStatus>> status) {
        gauge("rows", "Keys of a source that have a value in the log", source, status, SourceStatus::rows);
        gauge("problems", "Keys of a source whose value could not be taken", source, status, SourceStatus::problems);
        gauge(
                "waiting",
                "1 while a source cannot work",
                source,
                status,
                now -> now.state() == SourceStatus.State.WAITING ? 1 : 0);
        gauge(
                "scanning",
                "1 while a source compares its rows with the log",
                source,
                status,
                now -> now.state() == SourceStatus.State.SCANNING ? 1 : 0);
        gauge(
                "lag.seconds",
                "How long ago a source last had all of its database's changes",
                source,
                status,
                now -> now.lag() == null ? Double.NaN : now.lag().toMillis() / 1000.0);
    }

    IntConsumer eventsOf(String source) {
        Counter events = Counter.builder("millrace.source.events")
                .description("Events that this member has appended for a source")
                .tag("source", source)
                .register(registry);
        all.add(events);
        return events::increment;
    }

    @Override
    public void close() {
        all.forEach(registry::remove);
    }

    private void gauge(
            String name,
            String description,
            String source,
            Supplier<Optional<SourceStatus>> status,
            ToDoubleFunction<SourceStatus> value) {
        all.add(Gauge.builder(
                        "millrace.source." + name,
                        () -> status.get().map(value::applyAsDouble).orElse(Double.NaN))
                .description(description)
                .tag("source", source)
                .register(registry));
    }
}
