package dev.millrace.hazelcast;

import java.util.List;

/**
 * What a member says of itself.
 *
 * @param version rises with each change, so that a late announcement loses to a newer one
 */
record Presence(long version, List<String> groups, boolean isLeaving) {
    static final Presence FIRST = new Presence(0, List.of(), false);

    Presence newer(Presence other) {
        return other.version > version ? other : this;
    }
}
