package dev.millrace.cluster;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Names;
import dev.millrace.spi.cluster.ClusterSettings;
import dev.millrace.spi.cluster.ClusterSettings.Alone;
import dev.millrace.spi.cluster.ClusterSettings.Customizer;
import dev.millrace.spi.cluster.ClusterSettings.Discovered;
import dev.millrace.spi.cluster.ClusterSettings.Join;
import dev.millrace.spi.cluster.ClusterSettings.Kubernetes;
import dev.millrace.spi.cluster.ClusterSettings.Seeds;
import dev.millrace.spi.cluster.Membership;
import dev.millrace.task.Registration;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * This process's membership of a cluster. It needs no store, and is safe for many threads.
 *
 * <pre>{@code
 * try (Cluster cluster = Cluster.builder().host("10.0.0.1").seeds("10.0.0.1", "10.0.0.2").secret(secret).start()) {
 *     Group group = cluster.join("billing");
 *     if (group.isHandledByMe(message.id())) { handle(message); }
 * }
 * }</pre>
 */
public final class Cluster implements Groups, AutoCloseable {
    public static final int DEFAULT_PORT = 25551;

    private final Observations observations = new Observations();
    private final Membership membership;

    /** How many open {@link Group}s there are of each name. */
    private final Map<String, Integer> places = new HashMap<>();

    private volatile boolean closed;

    Cluster(Membership.Provider provider, ClusterSettings settings) {
        membership = provider.start(settings, observations::observe);
    }

    /** Returns a builder of a member that listens on loopback, at port 25551, and founds a cluster. */
    public static Builder builder() {
        return new Builder(
                new ClusterSettings("millrace", null, DEFAULT_PORT, null, new Seeds(List.of()), null, List.of()));
    }

    /** Returns this member. It takes a new id when it comes back from a freeze or a split. */
    public Member self() {
        return assignment().self();
    }

    /** Returns the members, oldest first. */
    public List<Member> members() {
        return observations.roster().members();
    }

    /** Returns who holds which partition of the grid: the assignment of a group that every member is in. */
    public Assignment assignment() {
        return observations.roster().table();
    }

    @Override
    public Assignment assignment(String group) {
        return observations.assignment(group);
    }

    /**
     * Tells a listener that each present member has joined, and then of each change, in order. One that throws harms
     * nobody.
     */
    public Registration onMember(Consumer<MemberEvent> listener) {
        checkOpen();
        return observations.onMember(listener);
    }

    @Override
    public synchronized Group join(String group) {
        checkOpen();
        if (places.merge(Names.checkId("group's name", group), 1, Integer::sum) == 1) {
            membership.announce(Set.copyOf(places.keySet()));
        }
        return observations.place(group, () -> leave(group));
    }

    /** Returns why this member has stopped by itself, if it has. Only a new start helps then. */
    public Optional<String> failure() {
        return closed ? Optional.empty() : membership.failure();
    }

    /**
     * Returns a part of the engine, such as the {@code HazelcastInstance}. It stops with this member.
     *
     * @throws MillraceException {@code invalid_input} if the engine has no part of that type
     */
    public <T> T unwrap(Class<T> type) {
        checkOpen();
        return membership
                .part(type)
                .orElseThrow(() -> Code.INVALID_INPUT.failure("the cluster has no " + type.getName()));
    }

    /** Leaves every group, hands this member's partitions to the others, and stops. Listeners hear nothing more. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            observations.close();
            membership.close();
        }
    }

    private synchronized void leave(String group) {
        if (!closed && places.computeIfPresent(group, (name, count) -> count == 1 ? null : count - 1) == null) {
            membership.announce(Set.copyOf(places.keySet()));
        }
    }

    private void checkOpen() {
        if (closed) {
            throw Code.CLOSED.failure("this member has left the cluster");
        }
    }

    /**
     * The settings of a member. It is immutable: each method returns a new builder, or throws {@code
     * invalid_configuration}. Give at most one of {@link #seeds}, {@link #aws}, {@link #kubernetes}, {@link #discovery}
     * and {@link #alone}.
     */
    public static final class Builder {
        private static final int LAST_PORT = 65_535;
        private static final int SHORTEST_SECRET = 16;

        private final ClusterSettings now;

        private Builder(ClusterSettings settings) {
            this.now = settings;
        }

        /** Names the cluster. Members with different names never join each other. */
        public Builder name(String name) {
            if (name.isBlank()) {
                throw invalid("the cluster's name is empty; give one");
            }
            return new Builder(new ClusterSettings(
                    name, now.host(), now.port(), now.advertise(), now.join(), now.secret(), now.customizers()));
        }

        /**
         * Sets the address to bind, which belongs on a private network. The default is loopback; with discovery it is
         * the machine's own address.
         */
        public Builder host(String host) {
            if (host.isBlank()) {
                throw invalid("cluster.host is empty; give an address of this machine");
            }
            return new Builder(new ClusterSettings(
                    now.name(), host, now.port(), now.advertise(), now.join(), now.secret(), now.customizers()));
        }

        /** Sets the port to bind, which is also that of seeds that name none. */
        public Builder port(int port) {
            if (port < 1 || port > LAST_PORT) {
                throw invalid("cluster.port is " + port + "; give 1 to " + LAST_PORT);
            }
            return new Builder(new ClusterSettings(
                    now.name(), now.host(), port, now.advertise(), now.join(), now.secret(), now.customizers()));
        }

        /** Sets the {@code host} or {@code host:port} at which others reach this member, if that is not what it binds. */
        public Builder advertise(String address) {
            checkAddress("cluster.advertise", address);
            return new Builder(new ClusterSettings(
                    now.name(), now.host(), now.port(), address, now.join(), now.secret(), now.customizers()));
        }

        /**
         * Sets the secret that members prove to each other, of at least 16 characters. A member beyond loopback needs one,
         * unless it is part of a Millrace instance with a document store, where one is then made and kept.
         */
        public Builder secret(String secret) {
            if (secret.strip().length() < SHORTEST_SECRET) {
                throw invalid("cluster.secret is too short; give at least " + SHORTEST_SECRET
                        + " characters, such as `openssl rand -hex 32` prints");
            }
            return new Builder(new ClusterSettings(
                    now.name(),
                    now.host(),
                    now.port(),
                    now.advertise(),
                    now.join(),
                    new ClusterSettings.Secret(secret),
                    now.customizers()));
        }

        /** Returns whether {@link #secret} was called. */
        public boolean hasSecret() {
            return now.secret() != null;
        }

        /** Finds the others at these addresses, each {@code host} or {@code host:port}. This member may be among them. */
        public Builder seeds(String... addresses) {
            return seeds(List.of(addresses));
        }

        /** Does what {@link #seeds(String...)} does. */
        public Builder seeds(List<String> addresses) {
            addresses.forEach(address -> checkAddress("cluster.seeds", address));
            return joining(new Seeds(List.copyOf(addresses)));
        }

        /** Finds the others in this instance's Auto Scaling group. Needs {@code millrace-aws}. */
        public Builder aws() {
            return discovery(() -> ServiceLoader.load(Discovery.Provider.class).stream()
                    .map(ServiceLoader.Provider::get)
                    .filter(provider -> provider.name().equals("aws"))
                    .findFirst()
                    .orElseThrow(() -> missing("millrace-aws"))
                    .open());
        }

        /** Finds the others among the endpoints of a service in this pod's namespace. */
        public Builder kubernetes(String service) {
            if (service.isBlank()) {
                throw invalid("cluster.kubernetes.service is empty; name the service of the members' pods");
            }
            return joining(new Kubernetes(service));
        }

        /** Finds the others through a discovery, which the member opens at start and closes when it stops. */
        public Builder discovery(Supplier<Discovery> opener) {
            return joining(new Discovered(opener));
        }

        /** Makes the member the only one. It opens no port at all. */
        public Builder alone() {
            return joining(new Alone());
        }

        /** Returns whether {@link #alone} was called. */
        public boolean isAlone() {
            return now.join() instanceof Alone;
        }

        /**
         * Changes or replaces the engine's own configuration, as in {@code customize(Config.class, config ->
         * config.setProperty(...))}. Changes apply in order. This builder's settings, and those that Millrace's promises
         * rest on, are then set over the result.
         */
        public <C> Builder customize(Class<C> type, UnaryOperator<C> change) {
            var all = new ArrayList<>(now.customizers());
            all.add(new Customizer<>(type, change));
            return new Builder(new ClusterSettings(
                    now.name(), now.host(), now.port(), now.advertise(), now.join(), now.secret(), List.copyOf(all)));
        }

        /**
         * Starts the member, and returns once it has joined a cluster or founded one. Needs {@code millrace-hazelcast}.
         *
         * @throws MillraceException {@code invalid_configuration} if the address cannot be bound, the secret is missing
         *     or wrong, or Hazelcast has an untested version; {@code unavailable} if discovery or joining fails
         */
        public Cluster start() {
            return new Cluster(
                    ServiceLoader.load(Membership.Provider.class)
                            .findFirst()
                            .orElseThrow(() -> missing("millrace-hazelcast")),
                    now);
        }

        private Builder joining(Join join) {
            boolean replacesSeeds =
                    now.join() instanceof Seeds seeds && (seeds.addresses().isEmpty() || join instanceof Seeds);
            if (!replacesSeeds && !now.join().equals(join)) {
                throw invalid(
                        "the cluster has two ways to find its members; give only one of seeds, aws and kubernetes");
            }
            return new Builder(new ClusterSettings(
                    now.name(), now.host(), now.port(), now.advertise(), join, now.secret(), now.customizers()));
        }

        private static void checkAddress(String setting, String address) {
            if (!isAddress(address)) {
                throw invalid(
                        setting + " has \"" + address + "\"; write host or host:port, with an IPv6 host in brackets");
            }
        }

        private static boolean isAddress(String address) {
            try {
                // Docker's service names may hold underscores, which a URI's host may not.
                String authority = address.replace('_', '-');
                URI uri = new URI("//" + authority).parseServerAuthority();
                return authority.equals(uri.getHost())
                        || (authority.equals(uri.getHost() + ":" + uri.getPort())
                                && uri.getPort() > 0
                                && uri.getPort() <= LAST_PORT);
            } catch (URISyntaxException e) {
                return false;
            }
        }

        private static MillraceException missing(String module) {
            return invalid("the cluster needs dev.millrace:" + module + "; add it to the class path");
        }

        private static MillraceException invalid(String message) {
            return Code.INVALID_CONFIGURATION.failure(message);
        }
    }
}
