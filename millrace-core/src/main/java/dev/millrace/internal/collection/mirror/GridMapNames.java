package dev.millrace.internal.collection.mirror;

import dev.millrace.cluster.Groups;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.document.CollectionNames;
import dev.millrace.internal.grid.GridSpace;
import dev.millrace.internal.task.Sweep;
import dev.millrace.json.Json;
import dev.millrace.query.Cache;
import dev.millrace.spi.grid.Grid;
import java.util.List;
import java.util.UUID;

/**
 * The names of a collection's grid maps. Members that declare other fields or another cache, as in a rolling deploy, get
 * maps and a group of their own, and keep in step through the store as sites do.
 *
 * @param entries also the name of the group
 */
public record GridMapNames(String entries) {
    private static final String PREFIX = "collection:";
    private static final String LEASE = GridSpace.RESIDENT_SUFFIX;

    public static GridMapNames of(CollectionDefinition<?> definition) {
        Json shape = Json.of(
                List.of(definition.fields(), definition.cacheSize().orElse(definition.cache() == Cache.NONE ? -1 : 0)));
        return new GridMapNames(
                PREFIX + CollectionNames.fold(definition.name()) + ":" + UUID.nameUUIDFromBytes(shape.bytes()));
    }

    public String lease() {
        return entries + LEASE;
    }

    /** Frees the maps of definitions that no member holds any longer. */
    public static void freeUnused(Grid grid, Groups groups) {
        Sweep.run(
                grid.maps().stream().filter(map -> map.startsWith(PREFIX)).toList(),
                () -> map -> !groups.assignment(map.replaceFirst(LEASE + "$", ""))
                        .owners()
                        .isEmpty(),
                grid::destroy);
    }
}
