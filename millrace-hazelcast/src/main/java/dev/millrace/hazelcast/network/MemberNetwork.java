package dev.millrace.hazelcast.network;

import static java.util.Objects.requireNonNull;

import com.hazelcast.config.Config;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.instance.AddressPicker;
import com.hazelcast.instance.EndpointQualifier;
import com.hazelcast.instance.impl.DefaultNodeContext;
import com.hazelcast.instance.impl.DefaultNodeExtension;
import com.hazelcast.instance.impl.HazelcastInstanceFactory;
import com.hazelcast.instance.impl.Node;
import com.hazelcast.instance.impl.NodeExtension;
import com.hazelcast.internal.cluster.Joiner;
import com.hazelcast.nio.MemberSocketInterceptor;
import dev.millrace.cluster.Discovery;
import dev.millrace.failure.Code;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.spi.cluster.ClusterSettings;
import dev.millrace.spi.cluster.ClusterSettings.Alone;
import dev.millrace.spi.cluster.ClusterSettings.Discovered;
import dev.millrace.spi.cluster.ClusterSettings.Seeds;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells Hazelcast where a member listens, where it looks for the others, and whom it talks to. */
public final class MemberNetwork extends DefaultNodeContext implements AutoCloseable {
    private static final Duration LISTING_PATIENCE = Duration.ofSeconds(5);
    private static final Backoff LISTING_PAUSES = Backoff.ofMillis(200, 1_000);

    private final Handshake handshake;
    private final MemberEndpoint endpoint;
    private final @Nullable Discovery discovery;

    /** Null if Hazelcast's own plug-in finds the members, or there are none to find. */
    private final @Nullable List<String> seeds;

    private final boolean isInKubernetes;
    private @Nullable SeedJoiner joiner;
    private @Nullable Node node;

    private MemberNetwork(
            ClusterSettings settings,
            MemberEndpoint endpoint,
            @Nullable List<String> seeds,
            @Nullable Discovery discovery) {
        this.handshake = new Handshake(settings);
        this.endpoint = endpoint;
        this.seeds = seeds;
        this.isInKubernetes = settings.join() instanceof ClusterSettings.Kubernetes;
        this.discovery = discovery;
    }

    public static MemberNetwork open(ClusterSettings settings) {
        if (settings.join() instanceof Alone) {
            return new MemberNetwork(settings, MemberEndpoint.none(settings.port()), null, null);
        }
        if (settings.join() instanceof Seeds seeds) {
            return new MemberNetwork(
                    settings,
                    bind(settings, InetAddress.getLoopbackAddress().getHostAddress(), null),
                    seeds.addresses(),
                    null);
        }
        if (settings.join() instanceof Discovered discovered) {
            Discovery discovery = discovered.opener().get();
            try {
                // A member that cannot ask must not start, or it would found a second cluster.
                List<String> hosts = discovery.hosts();
                return new MemberNetwork(
                        settings, bind(settings, discovery.ownHost(), discovery.ownHost()), hosts, discovery);
            } catch (RuntimeException e) {
                discovery.close();
                throw e;
            }
        }
        boolean needsPod = settings.host() == null
                || (settings.advertise() == null && settings.host().equals("0.0.0.0"));
        String pod = needsPod ? podAddress() : requireNonNull(settings.host());
        return new MemberNetwork(settings, bind(settings, pod, pod), null, null);
    }

    public HazelcastInstance start(Config config) {
        HazelcastInstance hazelcast =
                HazelcastInstanceFactory.newHazelcastInstance(config, config.getInstanceName(), this);
        if (joiner != null) {
            hazelcast.getCluster().addMembershipListener(joiner);
        }
        return hazelcast;
    }

    /** Fails the start if this member is alone only because the others refused its secret, or it could not look for them. */
    public void checkAdmitted(HazelcastInstance hazelcast) {
        if (hazelcast.getCluster().getMembers().size() == 1) {
            handshake.mismatch().ifPresent(why -> {
                throw Code.INVALID_CONFIGURATION.failure(why);
            });
            if (isInKubernetes) {
                checkServiceHasPods();
            }
        }
    }

    @Override
    public NodeExtension createNodeExtension(Node node) {
        return new DefaultNodeExtension(node) {
            @Override
            public MemberSocketInterceptor getSocketInterceptor(EndpointQualifier qualifier) {
                return handshake;
            }
        };
    }

    @Override
    public AddressPicker createAddressPicker(Node node) {
        HazelcastLog.listenTo(node.getLoggingService());
        return endpoint;
    }

    @Override
    public @Nullable Joiner createJoiner(Node node) {
        this.node = node;
        if (seeds == null) {
            return super.createJoiner(node);
        }
        List<String> first = seeds;
        joiner = new SeedJoiner(node, first, discovery == null ? () -> first : discovery::hosts);
        return joiner;
    }

    @Override
    public void close() {
        try (endpoint) {
            if (discovery != null) {
                discovery.close();
            }
        }
    }

    /** The plug-in takes a refusal for an empty list. That of a working service has at least this pod, ready or not. */
    private void checkServiceHasPods() {
        for (var wait = new Wait(LISTING_PATIENCE, LISTING_PAUSES);
                !requireNonNull(node)
                        .getDiscoveryService()
                        .discoverNodes()
                        .iterator()
                        .hasNext();
                wait.pause()) {
            if (wait.isOver()) {
                throw Code.INVALID_CONFIGURATION.failure(
                        "Kubernetes lists no pod of the cluster's service, not even this one; check the service's name and selector, and that the pod's service account may list endpointslices");
            }
        }
    }

    private static MemberEndpoint bind(
            ClusterSettings settings, String defaultHost, @Nullable String defaultAdvertise) {
        return MemberEndpoint.bind(
                Objects.requireNonNullElse(settings.host(), defaultHost),
                settings.port(),
                settings.advertise() != null ? settings.advertise() : defaultAdvertise,
                settings.secret() != null);
    }

    private static String podAddress() {
        try {
            return InetAddress.getLocalHost().getHostAddress();
        } catch (UnknownHostException e) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "this pod's name does not resolve; set cluster.host to its address", e);
        }
    }
}
