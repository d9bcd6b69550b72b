package dev.millrace.spi.grid;

import dev.millrace.cluster.Cluster;
import dev.millrace.spi.query.Schema;
import java.util.List;
import java.util.Set;

/** The contract of the in-memory grid of one site. */
public interface Grid {
    /** Returns the grid that a cluster's members hold. It stops with the cluster. */
    static Grid of(Cluster cluster) {
        return cluster.unwrap(Grid.class);
    }

    /** Opens a map, creating it and its indexes if need be. Whoever opens a name gives the same schema. */
    GridMap map(String name, Schema schema);

    /** Returns the names of the maps that any member has opened. */
    Set<String> maps();

    /** Frees a map on all members, marks before entries. Its name is never used again, but by a late member. */
    void destroy(String name);

    /**
     * Frees a map's entries on all members, and in the same step gives each partition the mark {@link Mark#EVICTED}. It
     * then takes and answers nothing until it is {@linkplain #readmit readmitted}.
     */
    void evict(String name);

    /** Takes the marks of a map's evicted partitions away, so that they are loaded again. */
    void readmit(String name);

    /**
     * Sets how many {@linkplain Census#bytes bytes} this member's entries may take; at first, half of the heap. A write that
     * would pass that is refused, and a partition that migrates here and does not fit is dropped.
     */
    void limitTo(long bytes);

    /** Asks every member what it holds. */
    List<GridUsage> usage();
}
