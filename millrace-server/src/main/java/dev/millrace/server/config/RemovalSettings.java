package dev.millrace.server.config;

import dev.millrace.Millrace;
import dev.millrace.erasure.Retention;
import java.time.Duration;

/** Reads the sections {@code retention} and {@code erasure}. */
final class RemovalSettings {

    private RemovalSettings() {}

    static Millrace.Builder apply(Section root, Millrace.Builder builder) {
        Millrace.Builder changed = builder;
        for (Setting rule : root.items("retention")) {
            changed = changed.retention(retention(rule));
        }
        return root.with(
                "erasure",
                changed,
                (before, erasure) -> erasure.section("purgeEvery").with("purgeEvery", before, (same, every) -> {
                    Duration interval = every.duration();
                    return every.blame(() -> same.purgeEvery(interval));
                }));
    }

    private static Retention retention(Setting rule) {
        Section section = rule.section("streams", "maxAge", "maxCount");
        Setting streams = section.require("streams");
        String prefix = streams.text();
        // A variable that is empty would otherwise shorten every stream.
        if (prefix.isBlank() && !streams.program().isEmpty()) {
            throw streams.refuse("it comes out blank; give a prefix, or '' for all streams");
        }
        Duration age = section.find("maxAge").map(Setting::duration).orElse(null);
        Long count = section.find("maxCount")
                .map(limit -> (long) limit.integer(1, Integer.MAX_VALUE))
                .orElse(null);
        return rule.blame(() -> new Retention(prefix, age, count));
    }
}
