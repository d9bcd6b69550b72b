package dev.millrace.hazelcast.network;

import com.hazelcast.cluster.Address;
import com.hazelcast.cluster.InitialMembershipEvent;
import com.hazelcast.cluster.InitialMembershipListener;
import com.hazelcast.cluster.MembershipEvent;
import com.hazelcast.instance.EndpointQualifier;
import com.hazelcast.instance.impl.Node;
import com.hazelcast.internal.cluster.impl.TcpIpJoiner;
import com.hazelcast.internal.server.ServerConnectionManager;
import dev.millrace.failure.MillraceException;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Joins through seeds that are asked for afresh on each attempt. It listens to the membership, so that after a split it
 * also looks for former members that are no seeds; Hazelcast does that only for its own class.
 */
final class SeedJoiner extends TcpIpJoiner implements InitialMembershipListener {
    private static final Logger LOG = LoggerFactory.getLogger(SeedJoiner.class);

    private final Supplier<List<String>> source;
    private List<String> seeds;
    private boolean isFailing;

    SeedJoiner(Node node, List<String> firstSeeds, Supplier<List<String>> source) {
        super(node);
        this.seeds = firstSeeds;
        this.source = source;
    }

    /**
     * If a seed takes connections but never answers, Hazelcast gives up and stops the member, even in a merge. A second
     * cluster is harmless, and merges as soon as it can.
     */
    @Override
    public void doJoin() {
        super.doJoin();
        if (shouldRetry()) {
            LOG.warn("no seed let this member join in time, so it founds a cluster and keeps looking for the others");
            node.getClusterService().getClusterJoinManager().setThisMemberAsMaster();
        }
    }

    @Override
    protected synchronized Collection<String> getMembers() {
        try {
            seeds = source.get();
            isFailing = false;
        } catch (MillraceException e) {
            if (!isFailing && node.isRunning()) {
                LOG.warn("discovery fails, so the last hosts that it found stay the seeds: {}", e.getMessage());
            }
            isFailing = true;
        }
        return seeds;
    }

    /**
     * Hazelcast's search for the other side of a split waits 5 s for each absent address in turn. This starts to connect
     * to all at once, and leaves for the next round those that have not answered yet.
     */
    @Override
    public Collection<Address> getFilteredPossibleAddresses() {
        ServerConnectionManager connections = node.getServer().getConnectionManager(EndpointQualifier.MEMBER);
        return super.getFilteredPossibleAddresses().stream()
                .filter(address -> connections.getOrConnect(address, true) != null)
                .toList();
    }

    @Override
    public void init(InitialMembershipEvent event) {
        event.getMembers().forEach(this::onMemberAdded);
    }

    @Override
    public void memberAdded(MembershipEvent event) {
        onMemberAdded(event.getMember());
    }

    @Override
    public void memberRemoved(MembershipEvent event) {
        onMemberRemoved(event.getMember());
    }
}
