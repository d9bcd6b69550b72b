package dev.millrace.acceptance.overload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.acceptance.Http;
import dev.millrace.acceptance.ServerProcess;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Everything embedded, on a small tmpfs that fills up. Mounting one takes root. */
class FullDiskTest {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final String CONFIGURATION = """
            data: disk/data
            views:
              counts: {fold: '{n: ((.n // 0) + 1)}', fields: {n: number}, search: true}
            """;

    private final List<String> acknowledged = new ArrayList<>();
    private final Random random = new Random(1);

    @Test
    void appendsFailClearlyAndNothingAcknowledgedIsLost(@TempDir Path directory) throws Exception {
        Path disk = Files.createDirectory(directory.resolve("disk"));
        assumeTrue(
                succeeds("mount", "-t", "tmpfs", "-o", "size=256m", "tmpfs", disk.toString()), "cannot mount a tmpfs");
        try (var server = ServerProcess.start(directory, CONFIGURATION)) {
            Http http = server.http();
            append(http).ok();

            Path ballast = fill(disk);
            Http.Reply refusal = Stream.generate(() -> append(http))
                    .dropWhile(Http.Reply::isOk)
                    .findFirst()
                    .orElseThrow();
            assertThat(refusal.status()).as(refusal.text()).isEqualTo(507);
            assertThat(refusal.code()).isEqualTo("storage_full");
            assertThat(append(http).code()).isEqualTo("storage_full");
            assertThat(Written.ids(http, "")).containsSubsequence(acknowledged);

            Files.delete(ballast);
            await().atMost(PATIENCE).until(() -> append(http).isOk());
            assertWhole(server);
            assertWhole(server.kill().launch());
        } finally {
            assertThat(succeeds("umount", disk.toString())).isTrue();
        }
    }

    private void assertWhole(ServerProcess server) {
        Http http = server.awaitReady().http();
        List<String> ids = Written.ids(http, "");

        assertThat(ids).doesNotHaveDuplicates().containsSubsequence(acknowledged);
        assertThat(http.get("/views/counts/search?after=head&wait=2m")
                        .ok()
                        .at("/hits/0/document/n")
                        .asInt())
                .isEqualTo(ids.size());
        assertThat(http.post("/views/counts/verify").ok().get("differences")).isEmpty();
    }

    /** Appends bytes that no compression shrinks. */
    private Http.Reply append(Http http) {
        var noise = new byte[500_000];
        random.nextBytes(noise);
        String id = UUID.randomUUID().toString();
        Http.Reply reply = http.post(
                "/streams/noise", Map.of("events", List.of(Map.of("id", id, "type", "T", "dataBase64", noise))));
        if (reply.isOk()) {
            acknowledged.add(id);
        }
        return reply;
    }

    private static Path fill(Path disk) throws IOException {
        Path ballast = disk.resolve("ballast");
        var block = new byte[1 << 16];
        try (OutputStream out = Files.newOutputStream(ballast)) {
            assertThatThrownBy(() -> {
                        while (true) {
                            out.write(block);
                        }
                    })
                    .isInstanceOf(IOException.class);
        }
        return ballast;
    }

    private static boolean succeeds(String... command) throws IOException, InterruptedException {
        return new ProcessBuilder(command)
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start()
                        .waitFor()
                == 0;
    }
}
