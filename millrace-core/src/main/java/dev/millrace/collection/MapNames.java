package dev.millrace.collection;

import dev.millrace.cluster.Groups;
import dev.millrace.document.CollectionNames;
import dev.millrace.grid.Grid;
import dev.millrace.json.Json;
import java.util.List;
import java.util.UUID;

/**
 * The names of a collection's grid maps. Members that declare other fields or another cache, as in a rolling deploy, get
 * maps and a group of their own, and keep in step through the store as sites do.
 *
 * @param entries also the name of the group
 */
record MapNames(String entries) {
    private static final String PREFIX = "collection:";
    private static final String LEASE = ":lease";

    static MapNames of(CollectionDefinition<?> definition) {
        Json shape = Json.of(
                List.of(definition.schema().fields(), definition.cacheSize().orElse(0)));
        return new MapNames(
                PREFIX + CollectionNames.fold(definition.name()) + ":" + UUID.nameUUIDFromBytes(shape.bytes()));
    }

    String lease() {
        return entries + LEASE;
    }

    /** Frees the maps of definitions that no member holds any longer. */
    static void freeUnused(Grid grid, Groups groups) {
        for (String map : grid.maps()) {
            String group = map.endsWith(LEASE) ? map.substring(0, map.length() - LEASE.length()) : map;
            if (map.startsWith(PREFIX) && groups.assignment(group).owners().isEmpty()) {
                grid.destroy(map);
            }
        }
    }
}
