package dev.millrace.internal.grid;

import dev.millrace.cluster.Partitions;
import dev.millrace.spi.grid.GridUsage;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What all members hold of the grid at one moment, and who wants it. */
record Occupancy(List<GridUsage> members, Map<String, GridTenant> tenants) {

    GridUsage.MapUsage of(String map) {
        return members.stream().map(member -> member.of(map)).reduce(GridUsage.MapUsage.NONE, GridUsage.MapUsage::plus);
    }

    /** Describes the budget for a message. A map is spread over all members, so the smallest one decides. */
    String budget() {
        long least = members.stream().mapToLong(GridUsage::budget).min().orElse(0);
        return (least >= 1 << 20 ? (least >> 20) + " MiB" : (least >> 10) + " KiB") + " of memory"
                + (members.size() > 1 ? " on its smallest member" : "");
    }

    /**
     * Returns whether so many bytes, spread like the partitions, leave every member within a share of its budget. Maps of a
     * lower rank would leave, and do not count.
     *
     * @param replaced a map that does not count either
     */
    boolean fits(long bytes, GridTenant.Rank rank, String replaced, double share) {
        return members.stream().allMatch(member -> {
            long others = member.maps().keySet().stream()
                    .filter(map -> !map.equals(replaced) && rankOf(map).compareTo(rank) >= 0)
                    .mapToLong(map -> member.of(map).bytes())
                    .sum();
            return others + (double) bytes * member.partitions() / Partitions.COUNT <= share * member.budget();
        });
    }

    /** Chooses what must leave so that a write to a map can go on: on the fullest member, the largest of the lowest rank. */
    String victim(String writer) {
        GridUsage fullest =
                Collections.min(members, Comparator.comparingLong(member -> member.budget() - member.bytes()));
        Stream<String> holding = fullest.maps().keySet().stream()
                .filter(map -> fullest.of(map).bytes() > 0 && !map.endsWith(GridSpace.RESIDENT_SUFFIX));
        return Stream.concat(Stream.of(writer), holding)
                // One that another member has begun to evict may make room enough.
                .min(Comparator.<String, Boolean>comparing(map -> of(map).evicted() == 0)
                        .thenComparing(this::rankOf)
                        .thenComparingLong(map -> -fullest.of(map).bytes()))
                .orElseThrow();
    }

    /** A map that this member knows nothing of is another member's collection, or is about to be swept. */
    private GridTenant.Rank rankOf(String map) {
        GridTenant tenant = tenants.get(map);
        return tenant == null ? GridTenant.Rank.AUTO : tenant.rank();
    }
}
