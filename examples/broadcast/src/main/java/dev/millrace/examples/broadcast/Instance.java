package dev.millrace.examples.broadcast;

import com.hazelcast.core.HazelcastInstance;
import dev.millrace.cluster.Cluster;
import dev.millrace.cluster.Group;
import dev.millrace.cluster.Member;
import dev.millrace.cluster.PartitionSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One instance of a service. It needs no store: the instances only agree on who owns which id. */
final class Instance implements AutoCloseable {
    private final Cluster cluster;
    private final Group billing;
    private final List<String> handled = new ArrayList<>();

    Instance(int port, List<String> seeds) {
        cluster = Cluster.builder()
                .name("broadcast-example")
                .port(port)
                .seeds(seeds)
                .start();
        billing = cluster.join("billing");
    }

    /** Hears a message that every other instance hears too. Around a change of members, two may handle it, or none. */
    void hear(String messageId) {
        if (billing.isHandledByMe(messageId)) {
            handled.add(messageId);
        }
    }

    /** Returns who owns what as this instance sees it, or nothing while partitions are on the move. */
    Optional<Map<Member, PartitionSet>> settledOwners() {
        boolean isSettled =
                cluster.unwrap(HazelcastInstance.class).getPartitionService().isClusterSafe();
        return isSettled ? Optional.of(billing.assignment().owners()) : Optional.empty();
    }

    List<String> handled() {
        return handled;
    }

    @Override
    public void close() {
        cluster.close();
    }
}
