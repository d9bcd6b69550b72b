package dev.millrace.hazelcast.request;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.hazelcast.storage.IndexedField;
import dev.millrace.hazelcast.storage.LocalMaps;
import dev.millrace.hazelcast.storage.PackedEntry;
import dev.millrace.hazelcast.storage.PartialAnswer;
import dev.millrace.hazelcast.storage.Slot;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.GridUsage;
import dev.millrace.spi.grid.Mark;
import dev.millrace.spi.grid.MarkChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The requests that a member serves on any thread. */
public final class MemberRequests {
    private MemberRequests() {}

    /** Tells a member the sender's presence, and asks for its own. */
    public record Announce(UUID sender, Presence presence) implements GridRequest<Presence> {
        @Override
        public Presence serve(MemberService member) {
            member.presences().hear(sender, presence);
            return member.presences().mine();
        }
    }

    /**
     * Carries a migrating partition's slots. It also waits until the maps' indexes are ready: Hazelcast's own migration
     * skips an index that another thread is still creating, which would then lack the partition's entries.
     */
    record Arrive(int partition, Map<String, Slot> slots, Map<String, List<IndexedField>> indexes)
            implements GridRequest<Boolean> {
        @Override
        public Boolean serve(MemberService member) {
            indexes.forEach(member.localMaps()::index);
            slots.forEach((map, slot) -> member.slots().set(map, partition, slot));
            return true;
        }
    }

    record MapNames() implements GridRequest<List<String>> {
        @Override
        public List<String> serve(MemberService member) {
            return Stream.concat(member.opened().keySet().stream(), member.slots().maps().stream())
                    .toList();
        }
    }

    record ReadUsage() implements GridRequest<GridUsage> {
        @Override
        public GridUsage serve(MemberService member) {
            GridUsage usage = member.slots().usage();
            var byName = new HashMap<String, GridUsage.MapUsage>();
            usage.maps().forEach((map, part) -> byName.put(map.substring(LocalMaps.PREFIX.length()), part));
            return new GridUsage(usage.budget(), usage.partitions(), byName);
        }
    }

    record Forget(String map) implements GridRequest<Boolean> {
        @Override
        public Boolean serve(MemberService member) {
            return member.opened().remove(map) != null;
        }
    }

    record ReadSlots(String map, PartitionSet partitions) implements GridRequest<PartialAnswer<Map<Integer, Slot>>> {
        @Override
        public PartialAnswer<Map<Integer, Slot>> serve(MemberService member) {
            return member.slots().read(partitions, here -> {
                var found = new HashMap<Integer, Slot>();
                for (int partition : here) {
                    Slot slot = member.slots().get(map, partition);
                    if (slot != null) {
                        found.put(partition, slot);
                    }
                }
                return List.of(found);
            });
        }
    }

    record ChangeMarks(String map, Map<Integer, MarkChange> changes)
            implements GridRequest<PartialAnswer<Map<Integer, Mark>>> {
        @Override
        public PartialAnswer<Map<Integer, Mark>> serve(MemberService member) {
            var marks = new HashMap<Integer, Mark>();
            var served = new ArrayList<Integer>();
            changes.forEach((partition, change) -> {
                if (member.slots().change(map, partition, change, mark -> marks.put(partition, mark))) {
                    served.add(partition);
                }
            });
            return new PartialAnswer<>(PartitionSet.of(served), List.of(marks));
        }
    }

    /** Has no answer if the mark does not cover the position. */
    record GetEntry(String map, PartitionSet partition, String key, Position atLeast)
            implements GridRequest<PartialAnswer<FoundEntry>> {
        @Override
        public PartialAnswer<FoundEntry> serve(MemberService member) {
            return member.slots().read(partition, here -> {
                Slot slot = member.slots().get(map, Partitions.of(key));
                return Mark.covers(slot == null ? null : slot.mark(), atLeast) && !here.isEmpty()
                        ? List.of(new FoundEntry(
                                member.localMaps().get(map, member.localMaps().pin(key))))
                        : List.of();
            });
        }
    }

    record FoundEntry(@Nullable PackedEntry entry) {}
}
