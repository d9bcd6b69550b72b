package dev.millrace.spi.cluster;

import dev.millrace.cluster.Cluster;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Consumer;

/** The contract of the engine beneath a {@link Cluster}. */
public interface Membership extends AutoCloseable {
    /** Starts members. The implementation is found by {@link ServiceLoader}. */
    interface Provider {
        /**
         * Starts a member, and returns once it has joined a cluster or founded one.
         *
         * @param observer told the first roster before this returns, and then each new one, in order. It never blocks
         */
        Membership start(ClusterSettings settings, Consumer<Roster> observer);
    }

    /**
     * Says which groups this member is in. The observer has been told when this returns; so have the other members,
     * unless they are slow to answer, and then they are told as soon as they do.
     */
    void announce(Set<String> groups);

    /** Returns why the member has stopped by itself, for good, if it has. */
    Optional<String> failure();

    /** Returns the part of the engine that has this type, if there is one. */
    <T> Optional<T> part(Class<T> type);

    /** Leaves every group, hands this member's partitions over, and stops. */
    @Override
    void close();
}
