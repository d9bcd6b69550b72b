package dev.millrace.internal.collection.mirror;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.BiFunction;

/** One member's counts for one collection. */
public record CollectionMeters(Counter misses, Counter changes, Counter loads, Counter expired) {
    public static CollectionMeters of(String collection, MeterRegistry registry) {
        BiFunction<String, String, Counter> counter =
                (name, description) -> Counter.builder("millrace.collection." + name)
                        .description(description)
                        .tag("collection", collection)
                        .register(registry);
        return new CollectionMeters(
                counter.apply("misses", "Gets that the grid could not answer"),
                counter.apply("changes", "Keys that the change feed has named"),
                counter.apply("loads", "Partitions whose load has begun"),
                counter.apply("expired", "Expired entries swept from the store"));
    }
}
