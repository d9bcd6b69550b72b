package dev.millrace.internal.removal;

import dev.millrace.backend.Deployment;
import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.task.Registration;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Measures the erasures that are not done, from what the process knows without a call. */
public final class ErasureMeters {

    private ErasureMeters() {}

    /** Returns what removes the meters again. */
    public static Registration register(RedactedLog log, Duration purgeEvery, Deployment deployment) {
        MeterRegistry registry = deployment.meters();
        List<Meter> meters = List.of(
                Gauge.builder(
                                "millrace.erasures.pending",
                                () -> log.cachedNotices().erasures()
                                        - log.cachedNotices().floors().purged())
                        .description("Requests to erase that are hidden, but not done")
                        .register(registry),
                Gauge.builder(
                                "millrace.erasures.overdue",
                                () -> Optional.ofNullable(log.cachedNotices().pendingSince())
                                        .map(since -> Math.max(
                                                0,
                                                Duration.between(
                                                                since.plus(purgeEvery),
                                                                deployment
                                                                        .clock()
                                                                        .instant())
                                                        .toSeconds()))
                                        .orElse(0L))
                        .baseUnit("seconds")
                        .description("How long ago the purge was due for the oldest erasure that is not done")
                        .register(registry));
        return () -> meters.forEach(registry::remove);
    }
}
