package dev.millrace.acceptance.server;

import static dev.millrace.acceptance.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.acceptance.ServerProcess;
import dev.millrace.acceptance.Site;
import dev.millrace.acceptance.Stack;
import dev.millrace.acceptance.Traffic;
import dev.millrace.testsupport.Ports;
import dev.millrace.testsupport.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CrashTest {
    @TempDir
    Path directory;

    @Test
    void killedAtRandomMomentsUnderSixteenWritersItLosesAndRepeatsNothing() {
        long seed = System.nanoTime();
        System.out.println("Killing with seed " + seed);
        var random = new Random(seed);
        try (ServerProcess server = ServerProcess.start(directory, Traffic.views(1));
                var traffic = new Traffic(List.of(server.http()), 16, 2, "30s")) {
            for (int kill = 0; kill < Project.size(3, 10); kill++) {
                traffic.awaitWrites(1 + random.nextInt(Project.size(1_500, 10_000)));
                server.kill().launch();
            }
            traffic.awaitWrites(100);
            traffic.stopAndCheck(server.http());
            System.out.println(traffic.summary());
        }
    }

    /** The simulation kills at every single write; this shows the same of a real process on real stores. */
    @ParameterizedTest
    @EnumSource(
            value = Stack.class,
            names = {"EMBEDDED", "POSTGRES_ELASTICSEARCH"})
    void killedDuringABuildItFinishesTheJobAndLeavesNothingOver(Stack stack) throws IOException {
        var random = new Random(7);
        int builds = Project.size(2, 8);
        try (Site site = stack.fresh();
                ServerProcess server = ServerProcess.start(directory, site.yaml() + Traffic.views(1));
                var traffic = new Traffic(List.of(server.http()), 4, 10, "30s")) {
            for (int version = 2; version <= builds + 1; version++) {
                int building = version;
                server.http()
                        .send("PUT", "/views/accounts", Traffic.accounts(version))
                        .ok();
                traffic.awaitWrites(random.nextInt(120));
                server.kill().launch().awaitReady();
                eventually(() -> assertThat(server.http()
                                .get("/views/accounts")
                                .ok()
                                .get("version")
                                .asInt())
                        .isEqualTo(building));
            }
            traffic.stopAndCheck(server.http());

            assertThat(server.http()
                            .get("/views/accounts")
                            .ok()
                            .get("generation")
                            .asInt())
                    .isEqualTo(builds + 1);
            assertThat(server.http().get("/views/totals").ok().get("generation").asInt())
                    .isEqualTo(1);
            eventually(() -> assertThat(indexes(site))
                    .as("the live index and the previous one")
                    .hasSize(2));
        }
    }

    @Test
    void sigtermDrainsAndExitsWithZero() {
        try (ServerProcess server = ServerProcess.start(directory, Traffic.views(1));
                var traffic = new Traffic(List.of(server.http()), 8, 10, "30s")) {
            traffic.awaitWrites(200);

            assertThat(server.terminate()).isZero();
            assertThat(server.output()).doesNotContain("WARN", "ERROR", "Exception");

            traffic.stopAndCheck(server.launch().awaitReady().http());
        }
    }

    @Test
    void oneMachineListensOnlyOnItsHttpPortAndHoldsItsDataDirectory() throws IOException {
        try (ServerProcess server = ServerProcess.start(directory, Traffic.views(1))) {
            assertThat(listeningPorts(server.pid()))
                    .singleElement()
                    .matches(port -> server.url().endsWith(":" + port));

            ServerProcess.Outcome second = server.run("serve", "--port", Integer.toString(Ports.free()));
            assertThat(second.exit()).isEqualTo(1);
            assertThat(second.err().strip()).contains("millrace-data", "in use").hasLineCount(1);

            server.terminate();
            Files.writeString(directory.resolve("millrace-data/FORMAT"), "3\n");
            assertThat(server.run("serve").err()).contains("millrace-data", "format 3", "upgrade");
        }
    }

    private List<String> indexes(Site site) throws IOException {
        if (site.hasSearchServer()) {
            return site.indexes();
        }
        try (Stream<Path> files = Files.walk(directory.resolve("millrace-data/search"))) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.startsWith("accounts."))
                    .toList();
        } catch (UncheckedIOException deletedMeanwhile) {
            return List.of();
        }
    }

    private static List<Integer> listeningPorts(long pid) throws IOException {
        Path process = Path.of("/proc", Long.toString(pid));
        assumeTrue(Files.isDirectory(process), "there is no /proc");
        Set<String> sockets = new HashSet<>();
        try (Stream<Path> descriptors = Files.list(process.resolve("fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    sockets.add(Files.readSymbolicLink(descriptor).toString());
                } catch (IOException closedMeanwhile) {
                    // A listening socket stays open.
                }
            }
        }
        List<Integer> ports = new ArrayList<>();
        for (String table : List.of("tcp", "tcp6", "udp", "udp6")) {
            Path file = process.resolve("net").resolve(table);
            for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
                String[] cells = line.strip().split("\\s+", -1);
                if ((cells[3].equals("0A") || table.startsWith("udp"))
                        && sockets.contains("socket:[" + cells[9] + "]")) {
                    ports.add(Integer.parseInt(cells[1].substring(cells[1].indexOf(':') + 1), 16));
                }
            }
        }
        return ports;
    }
}
