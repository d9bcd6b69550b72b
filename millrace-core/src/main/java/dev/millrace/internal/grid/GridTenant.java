package dev.millrace.internal.grid;

import dev.millrace.query.Cache;

/** A view's generation or a collection, as one that wants a map in the grid. */
public interface GridTenant {

    /** Who leaves the grid first, in that order. */
    enum Rank {
        BUILD,
        AUTO,
        ALL;

        public static Rank of(Cache cache) {
            return cache == Cache.ALL ? ALL : AUTO;
        }
    }

    String map();

    /** Returns what the log calls it, such as "View orders". */
    String label();

    Rank rank();

    /** Returns about how many bytes it would take in the whole cluster, as far as that is known. */
    long expectedBytes();

    /** Brings what {@link #expectedBytes} knows up to date, before a return. It may call a store. */
    default void refresh() {}

    /** Is told, about once a second, that it is in the grid and has partitions to load. */
    default void hasUnloaded() {}

    /** Is told, about once a second, that it has been out of the grid for a while and still does not fit. */
    default void lacksRoom() {}
}
