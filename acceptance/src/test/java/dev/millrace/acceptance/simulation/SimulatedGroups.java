package dev.millrace.acceptance.simulation;

import dev.millrace.cluster.Assignment;
import dev.millrace.cluster.Group;
import dev.millrace.cluster.Groups;
import dev.millrace.cluster.Member;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.task.Registration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Groups as one member believes them to be. Members whose beliefs differ own the same partitions, or none does. */
final class SimulatedGroups implements Groups {
    private Member self;
    private final List<String> joined = new ArrayList<>();
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private final Map<String, Assignment> assignments = new HashMap<>();
    private Map<String, List<Member>> others = Map.of();

    SimulatedGroups(Member self) {
        this.self = self;
    }

    /** Takes a new id, as a member does that comes back from a freeze or a split. */
    void rejoin() {
        self = new Member(self.id() + "+", self.address());
        changed();
    }

    /** Takes these to be the members that there are, in the groups that they are in now. */
    void believeIn(List<SimulatedGroups> members) {
        others = new HashMap<>();
        for (SimulatedGroups member : members) {
            for (String group : member.equals(this) ? List.<String>of() : member.joined) {
                others.computeIfAbsent(group, first -> new ArrayList<>()).add(member.self);
            }
        }
        changed();
    }

    @Override
    public Assignment assignment(String group) {
        return assignments.computeIfAbsent(group, this::assign);
    }

    @Override
    public Group join(String group) {
        joined.add(group);
        changed();
        return new Group() {
            @Override
            public Assignment assignment() {
                return SimulatedGroups.this.assignment(group);
            }

            @Override
            public Registration onChange(Consumer<Assignment> listener) {
                Runnable tell = () -> listener.accept(assignment());
                listeners.add(tell);
                return () -> listeners.remove(tell);
            }

            @Override
            public void close() {
                joined.remove(group);
                changed();
            }
        };
    }

    private Assignment assign(String group) {
        List<Member> members = Stream.concat(
                        others.getOrDefault(group, List.of()).stream(),
                        joined.contains(group) ? Stream.of(self) : Stream.of())
                .distinct()
                .sorted(Comparator.comparing(Member::id))
                .toList();
        Map<Member, PartitionSet> owners = new HashMap<>();
        for (Member member : members) {
            owners.put(
                    member,
                    PartitionSet.where(
                            partition -> members.get(partition % members.size()).equals(member)));
        }
        return new Assignment(self, owners);
    }

    private void changed() {
        assignments.clear();
        listeners.forEach(Runnable::run);
    }
}
