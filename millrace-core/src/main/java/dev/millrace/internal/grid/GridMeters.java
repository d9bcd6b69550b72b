package dev.millrace.internal.grid;

import dev.millrace.spi.grid.Grid;
import dev.millrace.spi.grid.GridUsage;
import dev.millrace.task.Registration;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.function.ToLongFunction;

/** Gauges of the grid's memory, for the whole cluster. */
public final class GridMeters {

    private GridMeters() {}

    public static Registration register(Grid grid, MeterRegistry registry) {
        List<Meter> gauges = List.of(
                gauge(grid, registry, "used", "What the grid's entries take, on all members", GridUsage::bytes),
                gauge(grid, registry, "budget", "What the grid's entries may take, on all members", GridUsage::budget));
        return () -> gauges.forEach(registry::remove);
    }

    private static Meter gauge(
            Grid grid, MeterRegistry registry, String name, String description, ToLongFunction<GridUsage> bytes) {
        return Gauge.builder(
                        "millrace.grid." + name,
                        () -> grid.usage().stream().mapToLong(bytes).sum())
                .description(description)
                .baseUnit("bytes")
                .register(registry);
    }
}
