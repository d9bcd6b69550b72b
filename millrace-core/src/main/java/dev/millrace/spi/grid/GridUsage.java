package dev.millrace.spi.grid;

import java.util.Map;

/**
 * What one member holds of the grid.
 *
 * @param budget the most bytes that its entries may take
 * @param partitions how many are the member's
 * @param maps by name, those with a mark on this member
 */
public record GridUsage(long budget, int partitions, Map<String, MapUsage> maps) {

    /** A member's part of one map: its bytes, and how many of its partitions are loaded and how many evicted. */
    public record MapUsage(long bytes, int loaded, int evicted) {

        public static final MapUsage NONE = new MapUsage(0, 0, 0);

        /** Describes one partition. */
        public static MapUsage of(Mark mark, Census census) {
            return new MapUsage(census.bytes(), mark.loaded() ? 1 : 0, mark.isEvicted() ? 1 : 0);
        }

        public MapUsage plus(MapUsage other) {
            return new MapUsage(bytes + other.bytes, loaded + other.loaded, evicted + other.evicted);
        }
    }

    public MapUsage of(String map) {
        return maps.getOrDefault(map, MapUsage.NONE);
    }

    public long bytes() {
        return maps.values().stream().mapToLong(MapUsage::bytes).sum();
    }
}
