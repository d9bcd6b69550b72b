package dev.millrace.testsupport;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.spi.grid.Grid;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.grid.GridUsage;
import dev.millrace.spi.query.Schema;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;

/** A grid in memory that starts no thread, and does the same thing whenever it is given the same calls. */
public final class MemoryGrid implements Grid {
    private final Map<String, MemoryGridMap> maps = new TreeMap<>();
    private final Set<String> opened = new TreeSet<>();
    private final AtomicLong bytes = new AtomicLong();
    private volatile long budget = Long.MAX_VALUE / 2;

    @Override
    public synchronized GridMap map(String name, Schema schema) {
        opened.add(name);
        return maps.computeIfAbsent(name, absent -> new MemoryGridMap(this)).openedWith(schema);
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

    @Override
    public synchronized void evict(String name) {
        maps.computeIfAbsent(name, absent -> new MemoryGridMap(this)).evict();
    }

    @Override
    public synchronized void readmit(String name) {
        if (maps.containsKey(name)) {
            maps.get(name).readmit();
        }
    }

    @Override
    public synchronized void limitTo(long bytes) {
        budget = bytes;
    }

    @Override
    public synchronized List<GridUsage> usage() {
        var usage = new TreeMap<String, GridUsage.MapUsage>();
        maps.forEach((name, map) -> map.usage().ifPresent(part -> usage.put(name, part)));
        return List.of(new GridUsage(budget, Partitions.COUNT, usage));
    }

    /** Counts bytes that are taken or freed. */
    void count(long more) {
        bytes.addAndGet(more);
    }

    boolean hasRoomFor(long more) {
        return more <= 0 || bytes.get() + more <= budget;
    }

    /** Drops these partitions' marks and entries from every map, as the death of their member does. */
    public synchronized void lose(PartitionSet partitions) {
        maps.values().forEach(map -> map.lose(partitions));
    }
}
