package dev.millrace.testsupport;

import dev.millrace.backend.Deployment;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.UUID;

/** Deployments that no other test shares. */
public final class Deployments {
    private Deployments() {}

    public static String freshName() {
        return "t" + UUID.randomUUID().toString().replace("-", "").substring(0, 12);
    }

    public static Deployment fresh(Path data) {
        return named(freshName(), "main", data);
    }

    public static Deployment named(String name, String site, Path data) {
        return new Deployment(name, site, data, InstantSource.system(), new SimpleMeterRegistry());
    }
}
