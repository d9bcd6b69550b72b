package dev.millrace.hazelcast;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.hazelcast.config.Config;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.millrace.cluster.Cluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs Hazelcast's own plug-in against a stand-in for the API, to which all its settings are pinned. */
class KubernetesTest {
    private static final String SLICES = "/apis/discovery.k8s.io/v1/namespaces/shop/endpointslices";

    private final Members members = new Members();
    private final List<String> pods = new CopyOnWriteArrayList<>();
    private HttpServer api;
    private volatile boolean isAllowed = true;

    @BeforeEach
    void serve() throws IOException {
        api = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        api.createContext("/", this::answer);
        api.start();
    }

    @AfterEach
    void stop() {
        members.close();
        api.stop(0);
    }

    @Test
    void thePodsOfAServiceFormOneClusterBeforeTheyAreReady() {
        assumeTrue(System.getProperty("os.name").equals("Linux"), "needs a second loopback address");
        assumeTrue(
                System.getenv().keySet().stream().noneMatch(name -> name.matches("(?i)hazelcast.kubernetes.*")),
                "the environment would outrank the stand-in's address");
        Cluster.Builder member = members.builder().kubernetes("millrace").customize(Config.class, this::pin);

        pods.add("127.0.0.1");
        Cluster first = members.start(member.host("127.0.0.1"));
        pods.add("127.0.0.2");
        Cluster second = members.start(member.host("127.0.0.2"));

        Members.settle(first, second);
        assertThat(second.members()).containsExactly(first.self(), second.self());
    }

    @Test
    void aPodThatTheApiRefusesFoundsNoClusterOfItsOwn() {
        assumeTrue(
                System.getenv().keySet().stream().noneMatch(name -> name.matches("(?i)hazelcast.kubernetes.*")),
                "the environment would outrank the stand-in's address");
        pods.add("127.0.0.1");
        isAllowed = false;

        assertThatThrownBy(() -> members.start(members.builder()
                        .kubernetes("millrace")
                        .customize(Config.class, this::pin)
                        .host("127.0.0.1")))
                .hasMessageContaining("service account");
    }

    private Config pin(Config config) {
        config.getNetworkConfig()
                .getJoin()
                .getKubernetesConfig()
                .setProperty(
                        "kubernetes-master",
                        "http://127.0.0.1:" + api.getAddress().getPort())
                .setProperty("namespace", "shop")
                .setProperty("api-token", "made-up")
                .setProperty("ca-certificate", "");
        return config;
    }

    private void answer(HttpExchange exchange) throws IOException {
        boolean isForService = "labelSelector=kubernetes.io/service-name=millrace"
                .equals(exchange.getRequestURI().getQuery());
        String endpoints = pods.stream()
                .filter(pod -> isForService)
                .map("{\"addresses\":[\"%s\"],\"conditions\":{\"ready\":false}}"::formatted)
                .collect(Collectors.joining(","));
        String body = exchange.getRequestURI().getPath().equals(SLICES)
                ? "{\"items\":[{\"ports\":[{\"name\":\"http\",\"port\":80}],\"endpoints\":[" + endpoints + "]}]}"
                : "{\"spec\":{\"nodeName\":\"node\"}}";
        try (exchange) {
            boolean isKnown =
                    "Bearer made-up".equals(exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.sendResponseHeaders(!isKnown ? 401 : isAllowed ? 200 : 403, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }
}
