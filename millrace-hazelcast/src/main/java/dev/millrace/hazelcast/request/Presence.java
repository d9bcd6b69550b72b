package dev.millrace.hazelcast.request;

import java.util.List;

/**
 * The groups that a member has joined, and whether it is leaving the cluster.
 *
 * @param version increases with each change, so that a delayed announcement cannot replace a newer one
 */
public record Presence(long version, List<String> groups, boolean isLeaving) {
    public static final Presence FIRST = new Presence(0, List.of(), false);

    Presence newer(Presence other) {
        return other.version > version ? other : this;
    }
}
