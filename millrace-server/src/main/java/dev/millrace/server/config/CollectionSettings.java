package dev.millrace.server.config;

import dev.millrace.collection.CollectionDefinition;
import dev.millrace.json.Json;
import java.time.Duration;

/** Reads one of the {@code collections}. */
final class CollectionSettings {
    private CollectionSettings() {}

    static CollectionDefinition<Json> read(String name, Setting definition) {
        Section section = definition.section("ttl", "fields", "indexes", "cache");
        CollectionDefinition<Json> declared = Fields.declare(
                section,
                definition.blame(() -> CollectionDefinition.of(name, Json.class)),
                CollectionDefinition::field);
        CollectionDefinition<Json> expiring =
                section.find("ttl").map(ttl -> withTtl(declared, ttl)).orElse(declared);
        return section.find("cache").map(cache -> withCache(expiring, cache)).orElse(expiring);
    }

    private static CollectionDefinition<Json> withTtl(CollectionDefinition<Json> collection, Setting ttl) {
        if (ttl.text().equals("none")) {
            return collection;
        }
        Duration duration = ttl.duration();
        return ttl.blame(() -> collection.ttl(duration));
    }

    private static CollectionDefinition<Json> withCache(CollectionDefinition<Json> collection, Setting cache) {
        if (cache.text().equals("all")) {
            return collection;
        }
        if (!cache.text().matches("\\d+")) {
            throw cache.refuse("expected all, or a number of entries");
        }
        return collection.cache(cache.integer(1, Integer.MAX_VALUE));
    }
}
