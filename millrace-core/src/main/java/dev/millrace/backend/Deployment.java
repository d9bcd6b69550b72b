package dev.millrace.backend;

import dev.millrace.internal.limit.Names;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Locale;

/**
 * What every back end is told when it is opened.
 *
 * @param name deployments with different names share servers without meeting; kept in lower case
 * @param site sites share the log and the collections, and each keeps its own views; kept in lower case
 * @param data the directory below which each embedded part makes its own
 */
public record Deployment(String name, String site, Path data, InstantSource clock, MeterRegistry meters) {
    public Deployment {
        name = Names.checkName("deployment", name).toLowerCase(Locale.ROOT);
        site = Names.checkName("site", site).toLowerCase(Locale.ROOT);
    }
}
