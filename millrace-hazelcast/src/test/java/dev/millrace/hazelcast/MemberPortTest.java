package dev.millrace.hazelcast;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.config.Config;
import com.hazelcast.core.HazelcastInstance;
import dev.millrace.cluster.Cluster;
import dev.millrace.failure.Code;
import dev.millrace.hazelcast.request.MemberService;
import dev.millrace.spi.cluster.ClusterSettings;
import dev.millrace.testsupport.Ports;
import java.io.IOException;
import java.io.Serializable;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class MemberPortTest {
    private static final Path PROCESS = Path.of("/proc/self");

    private final Members members = new Members();

    private record Errand() implements Callable<Boolean>, Serializable {
        static final AtomicBoolean RAN = new AtomicBoolean();

        @Override
        public Boolean call() {
            return RAN.getAndSet(true);
        }
    }

    @AfterEach
    void stop() {
        members.close();
    }

    @Test
    void aLoneMemberListensOnNoPortAndAnotherOnOneOfLoopback() throws IOException {
        assumeTrue(Files.isDirectory(PROCESS), "needs Linux's /proc");
        Set<String> before = listening();

        members.start(members.builder().alone());
        assertThat(listening()).isSubsetOf(before);

        int port = Ports.free();
        members.start(members.builder().port(port));
        assertThat(listening())
                .filteredOn(address -> !before.contains(address))
                .singleElement()
                .asString()
                .endsWith("0100007F:%04X".formatted(port));
    }

    @Test
    void theMemberPortTakesNoClient() {
        Cluster member = members.add();
        var client = new ClientConfig()
                .setClusterName(
                        member.unwrap(HazelcastInstance.class).getConfig().getClusterName());
        client.setProperty("hazelcast.logging.type", "none");
        client.getNetworkConfig()
                .addAddress(member.self().address())
                .setConnectionTimeout(1_000)
                .getAutoDetectionConfig()
                .setEnabled(false);
        client.getConnectionStrategyConfig().getConnectionRetryConfig().setClusterConnectTimeoutMillis(0);

        assertThatThrownBy(() -> HazelcastClient.newHazelcastClient(client))
                .hasMessageContaining("Unable to connect to any cluster");
    }

    @Test
    void aJavaSerializedObjectFromAnotherMemberIsRefused() {
        HazelcastInstance receiver = members.add().unwrap(HazelcastInstance.class);
        HazelcastInstance sender = members.add().unwrap(HazelcastInstance.class);

        Future<Boolean> errand = sender.getExecutorService("errands")
                .submitToMember(new Errand(), receiver.getCluster().getLocalMember());

        assertThatThrownBy(errand::get).hasStackTraceContaining("is not allowed");
        assertThat(Errand.RAN).isFalse();
    }

    @Test
    void aPortInUseIsRefusedByName() throws IOException {
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertFails(
                            Code.INVALID_CONFIGURATION,
                            () -> members.start(members.builder().port(taken.getLocalPort())))
                    .contains("127.0.0.1:" + taken.getLocalPort(), "cluster.port");
        }
    }

    @Test
    void bindingEveryInterfaceNeedsAnAddressToAdvertise() {
        assertFails(
                        Code.INVALID_CONFIGURATION,
                        () -> members.start(members.builder().host("0.0.0.0")))
                .contains("cluster.advertise");
    }

    /** No member is started: a fault here must not let Hazelcast's defaults reach the network. */
    @Test
    void anApplicationsConfigurationIsKeptButCannotUndoTheSafeSettings() {
        String yaml = """
                hazelcast:
                  cluster-name: theirs
                  properties: {hazelcast.phone.home.enabled: true, hazelcast.partition.count: 271, hazelcast.max.no.heartbeat.seconds: 20}
                  network: {join: {multicast: {enabled: true}}, rest-api: {enabled: true}}
                  map: {sessions: {backup-count: 2}, millrace.orders: {backup-count: 2}, "*.a-long-and-exact-name": {backup-count: 2}}
                """;
        var replace = new ClusterSettings.Customizer<>(Config.class, ignored -> Config.loadFromString(yaml));

        Config config = HazelcastConfig.of(
                new ClusterSettings("ours", null, 1, null, new ClusterSettings.Alone(), null, List.of(replace)),
                new MemberService());

        assertThat(config.getClusterName()).isEqualTo("ours");
        assertThat(config.getProperties())
                .containsEntry("hazelcast.phone.home.enabled", "false")
                .containsEntry("hazelcast.partition.count", "256")
                .containsEntry("hazelcast.max.no.heartbeat.seconds", "20");
        assertThat(config.getAdvancedNetworkConfig().getEndpointConfigs()).hasSize(1);
        assertThat(config.getAdvancedNetworkConfig()
                        .getJoin()
                        .getMulticastConfig()
                        .isEnabled())
                .isFalse();
        assertThat(config.getAdvancedNetworkConfig().getJoin().isAutoDetectionEnabled())
                .isFalse();
        assertThat(config.findMapConfig("sessions").getBackupCount()).isEqualTo(2);
        assertThat(config.findMapConfig("millrace.orders").getBackupCount()).isZero();
        assertThat(config.findMapConfig("millrace.a-long-and-exact-name").getBackupCount())
                .isZero();
    }

    /** Returns the local addresses of this process's listening TCP sockets and of its UDP sockets. */
    private static Set<String> listening() throws IOException {
        var open = new HashSet<String>();
        try (Stream<Path> descriptors = Files.list(PROCESS.resolve("fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    open.add(Files.readSymbolicLink(descriptor).toString());
                } catch (NoSuchFileException closedMeanwhile) {
                    // What has been closed is not listening.
                }
            }
        }
        var addresses = new HashSet<String>();
        for (String protocol : List.of("tcp", "tcp6", "udp", "udp6")) {
            Path table = PROCESS.resolve("net").resolve(protocol);
            for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
                String[] columns = line.trim().split(" +", -1);
                if (open.contains("socket:[" + columns[9] + "]")
                        && (protocol.startsWith("udp") || columns[3].equals("0A"))) {
                    addresses.add(columns[1]);
                }
            }
        }
        return addresses;
    }
}
