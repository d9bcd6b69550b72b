package dev.millrace.internal.collection;

import dev.millrace.cluster.Groups;
import dev.millrace.document.DocumentStore;
import dev.millrace.internal.json.Mapping;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.spi.grid.Grid;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.InstantSource;

/** What the collections run on. They close none of it. */
public record CollectionServices(
        DocumentStore store,
        Grid grid,
        Groups groups,
        Scheduler scheduler,
        InstantSource clock,
        MeterRegistry meters,
        Mapping mapping) {}
