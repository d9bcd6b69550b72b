package dev.millrace.acceptance.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import dev.millrace.acceptance.Http;
import dev.millrace.acceptance.ServerProcess;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.server.cli.Main;
import dev.millrace.server.config.Configuration;
import dev.millrace.server.serve.MillraceServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeadGridTest {
    @TempDir
    Path directory;

    @Test
    void bothProbesFail() {
        try (MillraceServer server = MillraceServer.start(
                Configuration.defaults().withData(directory).withPort(0))) {
            var http = new Http(server.url());
            HazelcastInstance grid = server.millrace().cluster().unwrap(HazelcastInstance.class);
            assertThat(http.get("/health/live").isOk()).isTrue();

            grid.getLifecycleService().terminate();

            assertThat(http.get("/health/live").status()).isEqualTo(503);
            assertThat(http.get("/health/ready").status()).isEqualTo(503);
        }
    }

    @Test
    void aServerWhoseGridRunsOutOfMemoryExitsAndSaysWhy() throws IOException {
        try (var server = new ServerProcess(directory, "views: {latest: {fold: latest}}").withMain(Starved.class)) {
            server.launch().awaitReady();

            Files.createFile(directory.resolve("starve"));

            assertThat(server.awaitExit()).isOne();
            assertThat(server.output()).contains("the grid has stopped because it ran out of memory");
        }
    }

    /** A server that, once there is a certain file, has one of Hazelcast's threads ask for more than the heap holds. */
    public static final class Starved {
        public static void main(String[] arguments) {
            Scheduler.threads().start("starving", () -> {
                if (Files.exists(Path.of("starve"))) {
                    Hazelcast.getAllHazelcastInstances()
                            .forEach(grid -> grid.<String, Object>getMap("greedy")
                                    .executeOnKey("key", entry -> new long[1 << 30]));
                }
                return Duration.ofMillis(50);
            });
            Main.main(arguments);
        }
    }
}
