package dev.millrace;

import dev.millrace.document.Catalog;
import dev.millrace.json.Json;
import dev.millrace.limit.Limits;
import java.util.List;
import java.util.Optional;

/** A record of the catalog that is written once and never changed, as {@code [format, body]}. */
record CatalogRecord<T>(Catalog catalog, String name, Class<T> type) {
    private static final int FORMAT = 2;

    Optional<T> read() {
        return catalog.get(name).map(stored -> {
            Json[] parts = stored.value().as(Json[].class);
            Limits.checkFormat("the catalog's record " + name, parts[0].as(Integer.class), FORMAT);
            return parts[1].as(type);
        });
    }

    /** Returns the record, which is the given one unless another was written first. */
    T readOrWrite(T body) {
        while (true) {
            Optional<T> stored = read();
            if (stored.isPresent()) {
                return stored.get();
            }
            catalog.compareAndSet(name, Catalog.ABSENT, Json.of(List.of(FORMAT, body)));
        }
    }
}
