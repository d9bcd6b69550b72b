package dev.millrace.hazelcast;

import static dev.millrace.cluster.MemberEvent.Kind.JOINED;
import static dev.millrace.cluster.MemberEvent.Kind.LEFT;
import static dev.millrace.cluster.MemberEvent.Kind.UNREACHABLE;
import static dev.millrace.hazelcast.Members.eventually;
import static dev.millrace.hazelcast.Members.settle;
import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cluster.Cluster;
import dev.millrace.cluster.Group;
import dev.millrace.cluster.MemberEvent;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.failure.Code;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GroupsTest {
    private final Members members = new Members();

    @AfterEach
    void stop() {
        members.close();
    }

    @Test
    void oneToFiveMembersShareIdsEvenlyAndAJoinMovesFew() {
        List<String> ids = IntStream.range(0, 100_000).mapToObj(i -> "id-" + i).toList();
        var clusters = new ArrayList<Cluster>();
        var groups = new ArrayList<Group>();
        int[] before = new int[ids.size()];
        for (int size = 1; size <= 5; size++) {
            clusters.add(members.add());
            groups.add(clusters.get(size - 1).join("billing"));
            settle(clusters.toArray(Cluster[]::new));
            eventually()
                    .until(() -> groups.stream()
                            .allMatch(group -> group.assignment()
                                    .owners()
                                    .equals(clusters.get(0).assignment().owners())));

            int[] owners = ids.stream().mapToInt(id -> onlyOwner(groups, id)).toArray();
            Map<Integer, Long> shares =
                    Arrays.stream(owners).boxed().collect(Collectors.groupingBy(owner -> owner, Collectors.counting()));
            int[] earlier = before;
            assertThat(shares).hasSize(size);
            assertThat((double) Collections.max(shares.values())).isLessThanOrEqualTo(1.25 * ids.size() / size);
            assertThat(IntStream.range(0, ids.size())
                            .filter(i -> owners[i] != earlier[i])
                            .count())
                    .isLessThanOrEqualTo(2 * shares.get(size - 1));
            before = owners;
        }
    }

    @Test
    void listenersHearOfJoinsGracefulStopsAndCrashes() {
        Cluster watcher = members.add();
        var events = new CopyOnWriteArrayList<MemberEvent>();
        watcher.onMember(events::add);
        Group group = watcher.join("g");
        Cluster leaver = members.add();
        leaver.join("g");
        Cluster crasher = members.add();
        Group crashed = crasher.join("g");
        settle(watcher, leaver, crasher);
        eventually().until(() -> group.assignment().owners().size() == 3);

        leaver.close();
        assertThat(group.assignment().owners()).doesNotContainKey(leaver.self());
        settle(watcher, crasher);
        Members.crash(crasher);

        eventually()
                .untilAsserted(() -> assertThat(events)
                        .containsExactly(
                                new MemberEvent(JOINED, watcher.self()),
                                new MemberEvent(JOINED, leaver.self()),
                                new MemberEvent(JOINED, crasher.self()),
                                new MemberEvent(LEFT, leaver.self()),
                                new MemberEvent(UNREACHABLE, crasher.self()),
                                new MemberEvent(LEFT, crasher.self())));
        assertThat(group.assignment().partitions()).isEqualTo(PartitionSet.ALL);
        eventually().until(() -> crashed.assignment().partitions().isEmpty());
        assertFails(Code.CLOSED, () -> leaver.join("g"));
    }

    @Test
    void aGroupIsSharedOnlyAmongThoseWhoJoinedIt() {
        Cluster inside = members.add();
        Group group = inside.join("g");
        Cluster outside = members.add();

        eventually()
                .untilAsserted(() -> assertThat(outside.assignment("g").owners())
                        .isEqualTo(Map.of(inside.self(), PartitionSet.ALL)));
        group.close();
        eventually()
                .untilAsserted(
                        () -> assertThat(outside.assignment("g").ownerOf("id")).isEmpty());
    }

    private static int onlyOwner(List<Group> groups, String id) {
        int[] owners = IntStream.range(0, groups.size())
                .filter(i -> groups.get(i).isHandledByMe(id))
                .toArray();
        if (owners.length != 1) {
            throw new AssertionError(id + " has the owners " + Arrays.toString(owners));
        }
        return owners[0];
    }
}
