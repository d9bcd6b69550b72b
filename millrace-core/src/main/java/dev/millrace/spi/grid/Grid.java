package dev.millrace.spi.grid;

import dev.millrace.cluster.Cluster;
import dev.millrace.spi.query.Schema;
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
}
