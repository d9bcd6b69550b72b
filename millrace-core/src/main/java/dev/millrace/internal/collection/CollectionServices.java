package dev.millrace.internal.collection;

import dev.millrace.cluster.Groups;
import dev.millrace.document.DocumentStore;
import dev.millrace.internal.grid.GridSpace;
import dev.millrace.internal.json.Mapping;
import dev.millrace.internal.scan.TableScans;
import dev.millrace.internal.task.Scheduler;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.InstantSource;

/** What the collections run on. They close none of it. */
public record CollectionServices(
        DocumentStore store,
        GridSpace space,
        TableScans scans,
        Groups groups,
        Scheduler scheduler,
        InstantSource clock,
        MeterRegistry meters,
        Mapping mapping) {}
