package dev.millrace.internal.grid;

import dev.millrace.query.Cache;
import java.util.function.BooleanSupplier;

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

    /**
     * Returns a test of whether {@link #expectedBytes} has taken in all that there is now, which the test also brings up to
     * date. Both may call a store.
     */
    default BooleanSupplier watchMeasure() {
        return () -> true;
    }

    /** Is told, about once a second, that it is in the grid and has partitions to load. */
    default void hasUnloaded() {}

    /** Is told, about once a second, that it has been out of the grid for a while and still does not fit. */
    default void lacksRoom() {}
}
