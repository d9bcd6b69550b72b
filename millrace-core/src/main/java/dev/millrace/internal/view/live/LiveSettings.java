package dev.millrace.internal.view.live;

import dev.millrace.source.SourceStatus;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * What live queries need from outside the views' engine.
 *
 * @param sources gives the statuses of all sources
 */
public record LiveSettings(Duration queryTimeout, Supplier<List<SourceStatus>> sources) {}
