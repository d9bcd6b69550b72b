package dev.millrace.cluster;

import java.util.Map;
import java.util.Optional;

/**
 * Who owns which partition, as one member sees it at one moment.
 *
 * @param self the member that sees it
 * @param owners each member of the group with its partitions; empty if the group has no member
 */
public record Assignment(Member self, Map<Member, PartitionSet> owners) {
    public Assignment {
        owners = Map.copyOf(owners);
    }

    /** Returns this member's partitions. */
    public PartitionSet partitions() {
        return owners.getOrDefault(self, PartitionSet.NONE);
    }

    /** Returns the owner of an id, or nothing if the group has no member. */
    public Optional<Member> ownerOf(String id) {
        int partition = Partitions.of(id);
        return owners.entrySet().stream()
                .filter(owner -> owner.getValue().contains(partition))
                .map(Map.Entry::getKey)
                .findFirst();
    }
}
