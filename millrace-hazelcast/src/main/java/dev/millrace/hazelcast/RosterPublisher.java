package dev.millrace.hazelcast;

import static java.util.Objects.requireNonNull;

import com.hazelcast.cluster.Address;
import com.hazelcast.cluster.MembershipAdapter;
import com.hazelcast.cluster.MembershipEvent;
import com.hazelcast.internal.partition.InternalPartition;
import com.hazelcast.internal.partition.PartitionReplica;
import com.hazelcast.spi.impl.NodeEngine;
import com.hazelcast.spi.impl.executionservice.ExecutionService;
import dev.millrace.cluster.Assignment;
import dev.millrace.cluster.Member;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.hazelcast.request.MemberRequests;
import dev.millrace.hazelcast.request.MemberService;
import dev.millrace.hazelcast.request.Presence;
import dev.millrace.hazelcast.request.Presences;
import dev.millrace.hazelcast.request.RequestSender;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.spi.cluster.Roster;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes rosters from Hazelcast's member list and partition table, and from what the members say of their groups.
 *
 * <p>Each member tells each other its own {@link Presence} until that one has answered with its own. No presence is kept
 * in a map, so none is lost with a partition or outlives its member; and a member that comes back from a split has a new
 * id, so the exchange simply runs again.
 */
final class RosterPublisher {
    private static final Logger LOG = LoggerFactory.getLogger(RosterPublisher.class);

    /** Hazelcast tells only the two members concerned that a partition has moved, so its table is polled. */
    private static final Duration POLL = Duration.ofMillis(100);

    private static final Duration POLL_ALONE = Duration.ofSeconds(1);

    /** How long a caller waits for the other members to hear of a change. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final NodeEngine engine;
    private final Presences presences;
    private final RequestSender sender;
    private final Consumer<Roster> observer;
    private final Scheduler.Running task;
    private final Map<UUID, Telling> told = new HashMap<>();
    private @Nullable Basis basis;

    /** All that a roster is made from. */
    private record Basis(UUID self, Map<UUID, Address> members, long tableStamp, Map<UUID, Presence> presences) {}

    private record Telling(UUID self, Presence presence, CompletableFuture<?> answer) {}

    RosterPublisher(MemberService service, RequestSender sender, Consumer<Roster> observer) {
        this.engine = service.engine();
        this.presences = service.presences();
        this.sender = sender;
        this.observer = observer;
        // Hazelcast assigns the partitions only when first asked for one.
        var wait = new Wait(Duration.ofSeconds(10), Backoff.ofMillis(1, 50));
        // The table arrives just after the join, and while migrations are off Hazelcast does not wait for it by itself.
        while (engine.getPartitionService().getPartitionOwner(0) == null && !wait.isOver()) {
            wait.pause();
        }
        engine.getPartitionService().getPartitionOwnerOrWait(0);
        presences.onHearing(this::refresh);
        spread();
        task = Scheduler.threads().start("the cluster's roster", () -> {
            refresh();
            tell();
            return engine.getClusterService().getSize() == 1 ? POLL_ALONE : POLL;
        });
        engine.getHazelcastInstance().getCluster().addMembershipListener(new MembershipAdapter() {
            @Override
            public void memberAdded(MembershipEvent event) {
                task.wake();
            }
        });
    }

    void announce(Set<String> groups) {
        presences.declare(groups, false);
        spread();
    }

    void close() {
        presences.declare(Set.of(), true);
        spread();
        task.close();
    }

    private void spread() {
        refresh();
        CompletableFuture.allOf(tell().toArray(CompletableFuture<?>[]::new))
                .exceptionally(toldAgainLater -> null)
                .completeOnTimeout(null, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** Sends this member's presence to those who may lack it, and returns the answers of all. */
    private synchronized List<CompletableFuture<?>> tell() {
        if (sender.isClosed()) {
            return List.of();
        }
        Basis now = requireNonNull(basis);
        Presence mine = presences.mine();
        told.keySet().retainAll(now.members().keySet());
        now.members().forEach((id, address) -> {
            Telling last = told.get(id);
            boolean isCurrent = last != null
                    && last.self().equals(now.self())
                    && last.presence().equals(mine)
                    && (!last.answer().isDone()
                            || (!last.answer().isCompletedExceptionally()
                                    && now.presences().containsKey(id)));
            if (!isCurrent && !id.equals(now.self())) {
                var answer = sender.send(address, new MemberRequests.Announce(now.self(), mine))
                        .thenAcceptAsync(
                                theirs -> presences.hear(id, theirs),
                                engine.getExecutionService().getExecutor(ExecutionService.ASYNC_EXECUTOR));
                told.put(id, new Telling(now.self(), mine, answer));
            }
        });
        return told.values().stream().<CompletableFuture<?>>map(Telling::answer).toList();
    }

    private synchronized void refresh() {
        UUID self = engine.getLocalMember().getUuid();
        var members = new LinkedHashMap<UUID, Address>();
        engine.getClusterService().getMembers().forEach(member -> members.put(member.getUuid(), member.getAddress()));
        members.putIfAbsent(self, engine.getThisAddress());
        var known = new HashMap<>(presences.keepOnly(members.keySet()));
        // Hazelcast may have stopped by itself, and then this member must not claim every partition.
        known.put(self, sender.isClosed() ? Presence.FIRST : presences.mine());
        var now = new Basis(self, members, engine.getPartitionService().getPartitionStateStamp(), known);
        if (!now.equals(basis)) {
            if (basis != null && !sender.isClosed()) {
                warnOfLosses(basis, now);
            }
            observer.accept(rosterOf(now));
            basis = now;
        }
    }

    private static void warnOfLosses(Basis before, Basis now) {
        before.members().forEach((id, address) -> {
            if (before.self().equals(now.self())
                    && !now.members().containsKey(id)
                    && !before.presences().getOrDefault(id, Presence.FIRST).isLeaving()) {
                LOG.warn("the member at {} is unreachable; the others take over its partitions", text(address));
            }
        });
    }

    private Roster rosterOf(Basis basis) {
        var members = new LinkedHashMap<UUID, Member>();
        basis.members().forEach((id, address) -> members.put(id, new Member(id.toString(), text(address))));
        var groups = new HashMap<String, Set<Member>>();
        var leaving = new HashSet<Member>();
        var holdings = new HashMap<Member, PartitionSet>();
        members.forEach((id, member) -> {
            Presence presence = basis.presences().getOrDefault(id, Presence.FIRST);
            presence.groups()
                    .forEach(group -> groups.computeIfAbsent(group, name -> new HashSet<>())
                            .add(member));
            if (presence.isLeaving()) {
                leaving.add(member);
            }
            holdings.put(member, PartitionSet.where(partition -> isHolder(id, partition)));
        });
        // Until Hazelcast has repaired its table, a lost member's partitions go by the same rule as in any group.
        Assignment table = new Assignment(requireNonNull(members.get(basis.self())), holdings).among(members.values());
        return new Roster(List.copyOf(members.values()), table, groups, leaving);
    }

    private boolean isHolder(UUID member, int partition) {
        PartitionReplica holder = ((InternalPartition)
                        engine.getPartitionService().getPartition(partition, false))
                .getOwnerReplicaOrNull();
        return holder != null && holder.uuid().equals(member);
    }

    private static String text(Address address) {
        return (address.getHost().contains(":") ? "[" + address.getHost() + "]" : address.getHost()) + ":"
                + address.getPort();
    }
}
