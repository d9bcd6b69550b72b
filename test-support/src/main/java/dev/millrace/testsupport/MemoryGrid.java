package dev.millrace.testsupport;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.spi.grid.Grid;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.query.Schema;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A grid in memory that starts no thread, and does the same thing whenever it is given the same calls. */
public final class MemoryGrid implements Grid {
    private final Map<String, MemoryGridMap> maps = new TreeMap<>();
    private final Set<String> opened = new TreeSet<>();

    @Override
    public synchronized GridMap map(String name, Schema schema) {
        opened.add(name);
        return maps.computeIfAbsent(name, absent -> new MemoryGridMap(schema));
    }

    @Override
    public synchronized Set<String> maps() {
        var names = new TreeSet<>(opened);
        maps.forEach((name, map) -> {
            if (!map.marks(PartitionSet.ALL).isEmpty()) {
                names.add(name);
            }
        });
        return names;
    }

    @Override
    public synchronized void destroy(String name) {
        opened.remove(name);
        if (maps.containsKey(name)) {
            maps.get(name).lose(PartitionSet.ALL);
        }
    }

    /** Drops these partitions' marks and entries from every map, as the death of their member does. */
    public synchronized void lose(PartitionSet partitions) {
        maps.values().forEach(map -> map.lose(partitions));
    }
}
