package dev.millrace.server.config;

import dev.millrace.cluster.Cluster;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the {@code cluster}. */
final class ClusterSection {
    private ClusterSection() {}

    static Cluster.Builder read(Setting cluster) {
        Section section = cluster.section("host", "port", "advertise", "secret", "seeds", "aws", "kubernetes");
        Cluster.Builder builder = Cluster.builder();
        builder = section.with("host", builder, (before, host) -> host.apply(before::host));
        builder = section.with("port", builder, (before, port) -> before.port(port.integer(1, HttpSettings.LAST_PORT)));
        builder = section.with("advertise", builder, (before, address) -> address.apply(before::advertise));
        // A secret that was lost from its line must not quietly become none.
        Setting secret = section.members().get("secret");
        builder = secret == null ? builder : secret(builder, secret);
        builder = section.with("seeds", builder, ClusterSection::seeds);
        builder = section.with(
                "kubernetes",
                builder,
                (before, kubernetes) ->
                        kubernetes.section("service").require("service").apply(before::kubernetes));
        // "aws:" needs no settings, so it counts even without a value.
        Setting aws = section.members().get("aws");
        return aws == null ? builder : aws.section().owner().blame(builder::aws);
    }

    private static Cluster.Builder secret(Cluster.Builder builder, Setting secret) {
        String text = secret.secret();
        return secret.blame(() -> builder.secret(text));
    }

    /** An item may hold several addresses with commas between, so that one variable can name them all. */
    private static Cluster.Builder seeds(Cluster.Builder builder, Setting seeds) {
        List<String> addresses = seeds.items().stream()
                .flatMap(seed -> Pattern.compile(",").splitAsStream(seed.filledText()))
                .map(String::strip)
                .toList();
        return seeds.blame(() -> builder.seeds(addresses));
    }
}
