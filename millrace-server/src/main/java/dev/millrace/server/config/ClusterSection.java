package dev.millrace.server.config;

import dev.millrace.cluster.Cluster;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the {@code cluster}. */
final class ClusterSection {
    private ClusterSection() {}

    static Cluster.Builder read(Setting cluster) {
        Section section = cluster.section("host", "port", "advertise", "seeds", "aws", "kubernetes");
        Cluster.Builder builder = Cluster.builder();
        for (String key : section.members().keySet()) {
            Cluster.Builder before = builder;
            // "aws:" has nothing to say but its name, so it counts even without a value.
            builder = (key.equals("aws") ? Optional.ofNullable(section.members().get(key)) : section.find(key))
                    .map(setting -> with(before, key, setting))
                    .orElse(before);
        }
        return builder;
    }

    private static Cluster.Builder with(Cluster.Builder builder, String key, Setting setting) {
        return switch (key) {
            case "host" -> setting.apply(builder::host);
            case "port" -> builder.port(setting.integer(1, HttpSettings.LAST_PORT));
            case "advertise" -> setting.apply(builder::advertise);
            case "seeds" -> {
                // One variable can then hold them all.
                List<String> seeds = setting.items().stream()
                        .flatMap(seed -> Pattern.compile(",").splitAsStream(seed.filledText()))
                        .map(String::strip)
                        .toList();
                yield setting.blame(() -> builder.seeds(seeds));
            }
            case "aws" -> {
                setting.section();
                yield setting.blame(builder::aws);
            }
            default -> setting.section("service").require("service").apply(builder::kubernetes);
        };
    }
}
