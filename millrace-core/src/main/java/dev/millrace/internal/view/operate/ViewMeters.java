package dev.millrace.internal.view.operate;

import static java.util.Objects.requireNonNull;

import dev.millrace.view.ViewStatus;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Gauges of the views. Their values are worked out when somebody reads them, so they cost nothing otherwise. */
public final class ViewMeters implements AutoCloseable {
    /** One scrape reads all of a view's gauges within this time, and so asks for its status once. */
    private static final long FRESH_NANOS = 500_000_000;

    private final MeterRegistry registry;
    private final Function<String, ViewStatus> statuses;
    private final Map<String, List<Meter>> meters = new HashMap<>();

    public ViewMeters(MeterRegistry registry, Function<String, ViewStatus> statuses) {
        this.registry = registry;
        this.statuses = statuses;
    }

    /** Keeps gauges for exactly these views. */
    public synchronized void cover(Set<String> views) {
        for (String view : Set.copyOf(meters.keySet())) {
            if (!views.contains(view)) {
                requireNonNull(meters.remove(view)).forEach(registry::remove);
            }
        }
        views.forEach(view -> meters.computeIfAbsent(view, name -> new OfView(name).register()));
    }

    @Override
    public void close() {
        cover(Set.of());
    }

    private static double count(@Nullable Long events) {
        return events == null ? Double.NaN : events;
    }

    private static double seconds(@Nullable Duration age) {
        return age == null ? Double.NaN : age.toMillis() / 1e3;
    }

    private final class OfView {
        private final String view;
        private @Nullable ViewStatus status;
        private long readAt;

        OfView(String view) {
            this.view = view;
        }

        List<Meter> register() {
            Tags grid = Tags.of("copy", "grid");
            Tags search = Tags.of("copy", "search");
            String events = "Events in the log that a copy has yet to take in";
            String seconds = "Age of the oldest event that a copy has yet to take in";
            return List.of(
                    gauge("lag.events", grid, events, now -> count(now.lag().grid())),
                    gauge("lag.events", search, events, now -> count(now.lag().search())),
                    gauge("lag.seconds", grid, seconds, now -> seconds(now.lag().gridAge())),
                    gauge(
                            "lag.seconds",
                            search,
                            seconds,
                            now -> seconds(now.lag().searchAge())),
                    gauge("documents", Tags.empty(), "Documents of the live generation", ViewStatus::documents),
                    gauge(
                            "cached",
                            Tags.empty(),
                            "1 while the grid holds all the documents",
                            now -> now.cached() ? 1 : 0),
                    gauge("problems", Tags.empty(), "Keys and events that have a problem", ViewStatus::problems),
                    gauge(
                            "failing",
                            Tags.empty(),
                            "1 while the view is stalled or waits for a service",
                            now -> now.stalled() || now.error() != null ? 1 : 0));
        }

        private Meter gauge(String name, Tags tags, String description, ToDoubleFunction<ViewStatus> value) {
            return Gauge.builder("millrace.view." + name, () -> read(value))
                    .description(description)
                    .tags(tags.and("view", view))
                    .register(registry);
        }

        private synchronized double read(ToDoubleFunction<ViewStatus> value) {
            if (status == null || System.nanoTime() - readAt > FRESH_NANOS) {
                status = statuses.apply(view);
                readAt = System.nanoTime();
            }
            return value.applyAsDouble(status);
        }
    }
}
