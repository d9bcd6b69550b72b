package dev.millrace.server.config;

import dev.millrace.query.Cache;
import java.util.stream.Stream;

/** Reads the `cache` of a view or a collection. It suggests no nearest word, which for "false" would be "all". */
final class CacheSetting {

    private CacheSetting() {}

    static Cache read(Setting cache, String expected) {
        return Stream.of(Cache.values())
                .filter(each -> each.name().equalsIgnoreCase(cache.text()))
                .findFirst()
                .orElseThrow(() -> cache.refuse("expected " + expected));
    }
}
