package dev.millrace.hazelcast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.instance.impl.HazelcastInstanceProxy;
import com.hazelcast.spi.impl.NodeEngine;
import dev.millrace.cluster.Cluster;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.FaultProxy;
import dev.millrace.testsupport.Ports;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/** The members of one test's cluster, all on loopback. Closing it stops those that still run. */
final class Members implements AutoCloseable {
    private final String name = Deployments.freshName();
    private final List<Cluster> started = new CopyOnWriteArrayList<>();
    private final List<HazelcastInstance> engines = new CopyOnWriteArrayList<>();
    private final Map<Cluster, FaultProxy> proxies = new ConcurrentHashMap<>();

    static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(90))
                .pollInterval(Duration.ofMillis(100))
                .pollInSameThread();
    }

    /** Waits until these members agree on each other and on a table in which no partition is on the move. */
    static void settle(Cluster... members) {
        eventually().untilAsserted(() -> {
            for (Cluster member : members) {
                assertThat(member.members())
                        .containsExactlyInAnyOrderElementsOf(
                                Stream.of(members).map(Cluster::self).toList());
                assertThat(member.unwrap(HazelcastInstance.class)
                                .getPartitionService()
                                .isClusterSafe())
                        .isTrue();
                assertThat(member.assignment().owners())
                        .isEqualTo(members[0].assignment().owners());
                assertThat(member.assignment().partitions().size())
                        .isGreaterThan(Partitions.COUNT * 3 / 4 / members.length);
                assertThat(member.assignment().partitions()).isEqualTo(heldBy(member));
            }
        });
    }

    static void crash(Cluster member) {
        member.unwrap(HazelcastInstance.class).getLifecycleService().terminate();
    }

    static <S> S service(Cluster member, String name, Class<S> type) {
        NodeEngine engine = ((HazelcastInstanceProxy) member.unwrap(HazelcastInstance.class))
                .getOriginal()
                .node
                .getNodeEngine();
        return type.cast(engine.getService(name));
    }

    private static PartitionSet heldBy(Cluster member) {
        return PartitionSet.of(member.unwrap(HazelcastInstance.class).getPartitionService().getPartitions().stream()
                .filter(partition ->
                        partition.getOwner() != null && partition.getOwner().localMember())
                .map(partition -> partition.getPartitionId())
                .toList());
    }

    Cluster.Builder builder() {
        return Cluster.builder().name(name).port(Ports.free());
    }

    /** Starts a member that joins the first. */
    Cluster add() {
        return start(joiningTheFirst());
    }

    /** Starts a member that the others reach only through a proxy. */
    Cluster addBehindProxy() {
        int port = Ports.free();
        var proxy = new FaultProxy("127.0.0.1", port);
        Cluster member = start(joiningTheFirst().port(port).advertise("127.0.0.1:" + proxy.port()));
        proxies.put(member, proxy);
        return member;
    }

    Cluster start(Cluster.Builder builder) {
        Cluster member = builder.start();
        started.add(member);
        engines.add(member.unwrap(HazelcastInstance.class));
        return member;
    }

    void setNetwork(FaultProxy.Mode mode) {
        proxies.values().forEach(proxy -> proxy.set(mode));
    }

    @Override
    public void close() {
        engines.parallelStream().forEach(engine -> engine.getLifecycleService().terminate());
        started.forEach(Cluster::close);
        proxies.values().forEach(FaultProxy::close);
    }

    private Cluster.Builder joiningTheFirst() {
        return builder()
                .seeds(started.stream()
                        .limit(1)
                        .map(member -> member.self().address())
                        .toList());
    }
}
