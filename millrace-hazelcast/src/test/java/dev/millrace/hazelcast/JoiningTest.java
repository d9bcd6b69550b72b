package dev.millrace.hazelcast;

import static dev.millrace.hazelcast.Members.eventually;
import static dev.millrace.hazelcast.Members.settle;
import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.config.Config;
import dev.millrace.cluster.Cluster;
import dev.millrace.cluster.Discovery;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.testsupport.FaultProxy;
import dev.millrace.testsupport.Ports;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class JoiningTest {
    private final Members members = new Members();

    /** Finds what the test last said, and fails while that is null. */
    private static final class Dictated implements Discovery {
        final AtomicInteger attempts = new AtomicInteger();
        volatile List<String> hosts = List.of();
        volatile boolean isClosed;

        @Override
        public String ownHost() {
            return "127.0.0.1";
        }

        @Override
        public List<String> hosts() {
            attempts.incrementAndGet();
            return Optional.ofNullable(hosts).orElseThrow(() -> new MillraceException(Code.UNAVAILABLE, "on purpose"));
        }

        @Override
        public void close() {
            isClosed = true;
        }
    }

    @AfterEach
    void stop() {
        members.close();
    }

    @Test
    void membersStartedAtTheSameMomentEndUpInOneCluster() {
        List<Integer> ports = List.of(Ports.free(), Ports.free());
        Cluster.Builder builder = members.builder()
                .seeds(ports.stream().map(port -> "127.0.0.1:" + port).toList());

        var other = CompletableFuture.supplyAsync(() -> members.start(builder.port(ports.get(0))));
        Cluster one = members.start(builder.port(ports.get(1)));

        settle(one, other.join());
        assertThat(one.members()).hasSize(2);
    }

    @Test
    void aSilentSeedDoesNotKeepAMemberFromStarting() {
        Cluster frozen = members.addBehindProxy();
        members.setNetwork(FaultProxy.Mode.FREEZE);

        Cluster member = members.start(members.builder()
                .seeds(frozen.self().address())
                .customize(Config.class, config -> config.setProperty("hazelcast.max.join.seconds", "1")));

        assertThat(member.members()).containsExactly(member.self());
    }

    @Test
    void discoveryIsAskedAfreshAndOutlivesItsFailures() {
        var discovery = new Dictated();
        UnaryOperator<Config> eager = config -> config.setProperty("hazelcast.merge.next.run.delay.seconds", "1");
        Cluster one = members.start(members.builder().discovery(() -> discovery).customize(Config.class, eager));
        Cluster two = members.start(members.builder().discovery(() -> discovery).customize(Config.class, eager));
        assertThat(two.members()).hasSize(1);

        discovery.hosts = null;
        int before = discovery.attempts.get();
        eventually().until(() -> discovery.attempts.get() > before + 1);
        discovery.hosts = List.of(one.self().address(), two.self().address());

        settle(one, two);
        two.close();
        assertThat(discovery.isClosed).isTrue();
    }

    @Test
    void oneConfigurationServesASecondStart() {
        var shared = new Config();
        Cluster.Builder builder = members.builder().alone().customize(Config.class, ignored -> shared);

        builder.start().close();

        assertThat(members.start(builder).join("g").isHandledByMe("id")).isTrue();
    }
}
