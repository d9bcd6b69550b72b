package dev.millrace.acceptance.chaos;

import static dev.millrace.acceptance.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.acceptance.Http;
import dev.millrace.acceptance.ServerProcess;
import dev.millrace.acceptance.Site;
import dev.millrace.acceptance.Traffic;
import dev.millrace.json.Json;
import dev.millrace.testsupport.FaultProxy;
import dev.millrace.testsupport.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Three server processes that reach each other only through proxies. */
final class Members implements AutoCloseable {
    private static final int COUNT = 3;

    /** A frozen member never answers, and its callers must go elsewhere. */
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(5);

    private final List<ServerProcess> all = new ArrayList<>();
    private final List<FaultProxy> proxies = new ArrayList<>();

    Members(Path directory, Site site) {
        List<Integer> ports = Stream.generate(Ports::free).limit(COUNT).toList();
        ports.forEach(port -> proxies.add(new FaultProxy("127.0.0.1", port)));
        List<String> addresses =
                proxies.stream().map(proxy -> "127.0.0.1:" + proxy.port()).toList();
        for (int number = 0; number < COUNT; number++) {
            Map<String, Object> cluster =
                    Map.of("port", ports.get(number), "advertise", addresses.get(number), "seeds", addresses);
            String yaml = site.yaml() + Traffic.viewsForEveryWay() + "cluster: " + Json.of(cluster) + "\n";
            all.add(new ServerProcess(directory.resolve("member-" + number), yaml).withMain(ConsumingServer.class));
        }
    }

    List<ServerProcess> all() {
        return all;
    }

    List<Http> clients() {
        return all.stream().map(member -> new Http(member.url(), CALL_TIMEOUT)).toList();
    }

    /** Cuts every member off from every other, or with {@code PASS} joins them again. The stores stay within reach. */
    void setNetwork(FaultProxy.Mode mode) {
        proxies.forEach(proxy -> proxy.set(mode));
    }

    /** Cuts one member off from the two others, which still reach each other. */
    void isolate(ServerProcess alone) {
        for (int number = 0; number < COUNT; number++) {
            proxies.get(number)
                    .freezeFrom(all.get(number).equals(alone) ? port -> true : port -> hasPort(alone.pid(), port));
        }
    }

    /** Asks Linux whether a process has a TCP socket with a local port. */
    private static boolean hasPort(long pid, int port) {
        Path process = Path.of("/proc", Long.toString(pid));
        try (Stream<Path> descriptors = Files.list(process.resolve("fd"))) {
            Set<String> open = descriptors.map(Members::targetOf).collect(Collectors.toSet());
            return Stream.concat(
                            Files.readAllLines(process.resolve("net/tcp")).stream(),
                            Files.readAllLines(process.resolve("net/tcp6")).stream())
                    .map(line -> line.strip().split(" +", -1))
                    .anyMatch(columns -> columns[1].endsWith(":%04X".formatted(port))
                            && open.contains("socket:[" + columns[9] + "]"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String targetOf(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString();
        } catch (IOException closedMeanwhile) {
            return "";
        }
    }

    /** Waits until each of some members sees a cluster of a size, and reports how long that took. */
    static void awaitSize(String what, List<ServerProcess> members, int size) {
        long began = System.nanoTime();
        eventually(() -> assertThat(members)
                .allSatisfy(
                        member -> assertThat(member.http().get("/cluster").ok().get("members"))
                                .hasSize(size)));
        System.out.printf(Locale.ROOT, "Chaos: %s after %.1f s%n", what, (System.nanoTime() - began) / 1e9);
    }

    @Override
    public void close() {
        all.forEach(ServerProcess::close);
        proxies.forEach(FaultProxy::close);
    }
}
