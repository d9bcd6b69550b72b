package dev.millrace.spi.cluster;

import dev.millrace.cluster.Assignment;
import dev.millrace.cluster.Member;
import dev.millrace.cluster.MemberEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The cluster as one member sees it at one moment.
 *
 * @param members oldest first
 * @param table who holds which partition of the grid
 * @param groups the members of each group that has any
 * @param leaving the members that have said that they are stopping
 */
public record Roster(List<Member> members, Assignment table, Map<String, Set<Member>> groups, Set<Member> leaving) {
    public Roster {
        members = List.copyOf(members);
        groups = Map.copyOf(groups);
        leaving = Set.copyOf(leaving);
    }

    public Assignment assignment(String group) {
        return table.among(groups.getOrDefault(group, Set.of()));
    }

    public List<MemberEvent> eventsSince(Roster earlier) {
        var events = new ArrayList<MemberEvent>();
        for (Member member : earlier.members) {
            if (!members.contains(member)) {
                if (!earlier.leaving.contains(member)) {
                    events.add(new MemberEvent(MemberEvent.Kind.UNREACHABLE, member));
                }
                events.add(new MemberEvent(MemberEvent.Kind.LEFT, member));
            }
        }
        joins().stream()
                .filter(join -> !earlier.members.contains(join.member()))
                .forEach(events::add);
        return events;
    }

    public List<MemberEvent> joins() {
        return members.stream()
                .map(member -> new MemberEvent(MemberEvent.Kind.JOINED, member))
                .toList();
    }
}
