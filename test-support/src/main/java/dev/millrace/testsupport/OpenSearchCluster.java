package dev.millrace.testsupport;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.internal.json.JsonCodec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Two private OpenSearch nodes on loopback, in the zones a and b. They run the program of the shared server. */
public final class OpenSearchCluster implements AutoCloseable {
    private final List<ServerHome> homes = new ArrayList<>();
    private final List<Process> nodes = new ArrayList<>();
    private final int httpPort = Ports.free();
    private final int seedPort = Ports.free();

    /**
     * Starts them, or skips the test if the shared server is not on this machine.
     *
     * @param settings further lines of {@code opensearch.yml}
     */
    public OpenSearchCluster(String settings) {
        try {
            Path installed = installation();
            start(installed, "a", httpPort, seedPort, settings);
            start(installed, "b", Ports.free(), Ports.free(), settings);
            await().atMost(Duration.ofMinutes(3))
                    .ignoreExceptions()
                    .until(() -> !nodes.stream().allMatch(Process::isAlive)
                            || get(address() + "/_cluster/health", "number_of_nodes")
                                    .equals("2"));
            for (int node = 0; node < nodes.size(); node++) {
                if (!nodes.get(node).isAlive()) {
                    throw new IOException(Files.readString(homes.get(node).resolve("log")));
                }
            }
        } catch (IOException e) {
            close();
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public String address() {
        return "http://127.0.0.1:" + httpPort;
    }

    private static Path installation() throws IOException {
        String shared = Servers.OPENSEARCH.address();
        assumeTrue(shared.startsWith("http://127.0.0.1:"), "OpenSearch is not on this machine");
        Path installed = Path.of(get(shared + "/_nodes/settings", "home"));
        assumeTrue(Files.exists(installed.resolve("bin/opensearch")), "OpenSearch is not installed in " + installed);
        return installed;
    }

    private void start(Path installed, String zone, int http, int transport, String settings) throws IOException {
        var home = new ServerHome();
        homes.add(home);
        home.write("jvm.options", "-Xms256m\n-Xmx256m\n-XX:+UseSerialGC\n-XX:TieredStopAtLevel=1\n");
        home.write("log4j2.properties", """
                appender.out.type = Console
                appender.out.name = out
                rootLogger.level = warn
                rootLogger.appenderRef.out.ref = out
                """);
        home.write(
                "opensearch.yml",
                """
                cluster.name: private-%d
                cluster.initial_cluster_manager_nodes: [a]
                cluster.routing.allocation.disk.threshold_enabled: false
                discovery.seed_hosts: ["127.0.0.1:%1$d"]
                network.host: 127.0.0.1
                node.name: %s
                node.attr.zone: %2$s
                http.port: %d
                transport.port: %d
                path.data: %s
                path.logs: %s
                """.formatted(seedPort, zone, http, transport, home.resolve("data"), home.resolve("logs")) + settings);
        ProcessBuilder command = home.command(installed.resolve("bin/opensearch"))
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("log").toFile());
        command.environment().put("OPENSEARCH_JAVA_HOME", System.getProperty("java.home"));
        command.environment().put("OPENSEARCH_PATH_CONF", home.resolve("").toString());
        command.environment().put("OPENSEARCH_TMPDIR", home.resolve("").toString());
        nodes.add(command.start());
    }

    /** Returns the first property of a name, at any depth of an answer. */
    private static String get(String url, String property) throws IOException {
        try (var answer = URI.create(url).toURL().openStream()) {
            return JsonCodec.readTree(answer.readAllBytes()).findPath(property).asText();
        }
    }

    @Override
    public void close() {
        nodes.forEach(node -> node.destroyForcibly().onExit().join());
        homes.forEach(ServerHome::delete);
    }
}
