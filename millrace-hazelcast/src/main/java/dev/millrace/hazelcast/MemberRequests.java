package dev.millrace.hazelcast;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.log.Position;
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
final class MemberRequests {
    private MemberRequests() {}

    /** Tells a member the sender's presence, and asks for its own. */
    record Announce(UUID sender, Presence presence) implements Request<Presence> {
        @Override
        public Presence serve(MemberService member) {
            member.presences().hear(sender, presence);
            return member.presences().mine();
        }
    }

    /**
     * Brings a migrating partition's slots. It also waits until the maps' indexes are ready: Hazelcast's own migration
     * passes over one that another thread is still creating, which would then miss the partition's entries.
     */
    record Arrive(int partition, Map<String, Slot> slots, Map<String, List<IndexedField>> indexes)
            implements Request<Boolean> {
        @Override
        public Boolean serve(MemberService member) {
            indexes.forEach(member.records()::index);
            slots.forEach((map, slot) -> member.slots().set(map, partition, slot));
            return true;
        }
    }

    record MapNames() implements Request<List<String>> {
        @Override
        public List<String> serve(MemberService member) {
            return Stream.concat(member.opened().keySet().stream(), member.slots().maps().stream())
                    .toList();
        }
    }

    record Forget(String map) implements Request<Boolean> {
        @Override
        public Boolean serve(MemberService member) {
            return member.opened().remove(map) != null;
        }
    }

    record ReadSlots(String map, PartitionSet partitions) implements Request<Served<Map<Integer, Slot>>> {
        @Override
        public Served<Map<Integer, Slot>> serve(MemberService member) {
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

    record Change(String map, Map<Integer, MarkChange> changes) implements Request<Served<Map<Integer, Mark>>> {
        @Override
        public Served<Map<Integer, Mark>> serve(MemberService member) {
            var marks = new HashMap<Integer, Mark>();
            var served = new ArrayList<Integer>();
            changes.forEach((partition, change) -> {
                if (member.slots().change(map, partition, change, mark -> marks.put(partition, mark))) {
                    served.add(partition);
                }
            });
            return new Served<>(PartitionSet.of(served), List.of(marks));
        }
    }

    /** Has no answer if the mark does not cover the position. */
    record Get(String map, PartitionSet partition, String key, Position atLeast) implements Request<Served<Found>> {
        @Override
        public Served<Found> serve(MemberService member) {
            return member.slots().read(partition, here -> {
                Slot slot = member.slots().get(map, Partitions.of(key));
                return Mark.covers(slot == null ? null : slot.mark(), atLeast) && !here.isEmpty()
                        ? List.of(new Found(
                                member.records().get(map, member.records().pin(key))))
                        : List.of();
            });
        }
    }

    record Found(@Nullable StoredEntry entry) {}
}
