package dev.millrace.server.config;

import dev.millrace.collection.CollectionDefinition;
import dev.millrace.json.Json;
import java.time.Duration;

/** Reads one of the {@code collections}. */
final class CollectionSettings {
    private CollectionSettings() {}

    static CollectionDefinition<Json> read(String name, Setting definition) {
        Section section = definition.section("ttl", "fields", "indexes", "cache");
        CollectionDefinition<Json> collection = definition.blame(() -> CollectionDefinition.of(name, Json.class));
        collection = Fields.declare(section, collection, CollectionDefinition::field);
        collection = section.with("ttl", collection, CollectionSettings::withTtl);
        return section.with("cache", collection, CollectionSettings::withCache);
    }

    private static CollectionDefinition<Json> withTtl(CollectionDefinition<Json> collection, Setting ttl) {
        if (ttl.text().equals("none")) {
            return collection;
        }
        Duration duration = ttl.duration();
        return ttl.blame(() -> collection.ttl(duration));
    }

    private static CollectionDefinition<Json> withCache(CollectionDefinition<Json> collection, Setting cache) {
        return cache.text().matches("\\d+")
                ? collection.cache(cache.integer(1, Integer.MAX_VALUE))
                : collection.cache(CacheSetting.read(cache, "auto, all, none, or a number of entries"));
    }
}
