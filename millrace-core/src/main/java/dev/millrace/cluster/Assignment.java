package dev.millrace.cluster;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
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

    /**
     * Returns a group's assignment, given that this one says who holds the grid's partitions. A partition goes to its
     * holder, so that writes to the grid are local; where the holder is not in the group, a rendezvous hash picks among
     * those who are. Every member that has the same arguments gets the same owners.
     */
    public Assignment among(Collection<Member> group) {
        var chosen = new Member[Partitions.COUNT];
        for (Member member : group) {
            owners.getOrDefault(member, PartitionSet.NONE).forEach(partition -> chosen[partition] = member);
        }
        for (int partition = 0; partition < Partitions.COUNT; partition++) {
            if (chosen[partition] == null) {
                chosen[partition] = group.stream().max(byWeightFor(partition)).orElse(null);
            }
        }
        var shares = new HashMap<Member, PartitionSet>();
        group.forEach(member -> shares.put(member, PartitionSet.where(partition -> member.equals(chosen[partition]))));
        return new Assignment(self, shares);
    }

    private static Comparator<Member> byWeightFor(int partition) {
        return Comparator.<Member>comparingInt(member -> Partitions.hash(partition + "/" + member.id()))
                .thenComparing(Member::id);
    }
}
