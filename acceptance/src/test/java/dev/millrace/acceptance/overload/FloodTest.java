package dev.millrace.acceptance.overload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.acceptance.ServerProcess;
import dev.millrace.testsupport.Project;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two hundred clients, most of them hostile or greedy, against a server with a heap of 512 MiB. */
class FloodTest {
    private static final int CLIENTS = 200;
    private static final String CONFIGURATION = """
            views:
              counts: {streams: writer-, fold: '{n: ((.n // 0) + 1)}', fields: {n: number}, search: true}
              large: {streams: large, key: '.version % 20', fold: '{text: $event.data}', search: true}
            """;

    @Test
    void aFloodCausesNo500AndLosesNothing(@TempDir Path directory) throws Exception {
        try (var server = ServerProcess.start(directory, CONFIGURATION, "-Xmx512m", "-XX:+ExitOnOutOfMemoryError")) {
            var flood = new Flood(server.http());
            try {
                flood.run(CLIENTS, Duration.ofSeconds(Project.size(10, 60)));
            } catch (ExecutionException e) {
                throw new AssertionError("a client failed; the server printed:\n" + server.output(), e.getCause());
            }
            System.out.println("Answers to the flood: " + flood.answers());

            assertThat(server.isAlive()).as(server.output()).isTrue();
            assertThat(flood.acknowledged()).isNotEmpty();
            server.awaitReady();
            await().atMost(Duration.ofMinutes(2))
                    .untilAsserted(
                            () -> assertThat(server.http().get("/metrics").text())
                                    .contains("held_bytes{kind=\"request\"} 0.0", "held_bytes{kind=\"reply\"} 0.0"));
            assertThat(Written.ids(server.http(), "writer-"))
                    .doesNotHaveDuplicates()
                    .containsAll(flood.acknowledged());
            assertThat(server.http().post("/views/counts/verify").ok().get("differences"))
                    .isEmpty();
            assertThat(server.terminate()).isZero();
            assertThat(server.output())
                    .containsOnlyOnce("Listening on " + server.url())
                    .doesNotContain("ERROR", "\tat ");
        }
    }
}
