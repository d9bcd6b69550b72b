package dev.millrace.acceptance.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.acceptance.Http;
import dev.millrace.acceptance.ServerProcess;
import dev.millrace.acceptance.Site;
import dev.millrace.acceptance.Stack;
import dev.millrace.testsupport.Project;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A view of 5 GB in a heap of 512 MiB; in the small form, 100 MB in 128 MiB. */
class LargeViewTest {

    private static final String VIEWS = """
            views:
              files:
                fold: latest
                fields: {owner: keyword, size: number, title: text}
                indexes: [owner]
                search: true
            """;
    private static final String FRESH = "?after=head&wait=30m";
    private static final int DOCUMENT_BYTES = 20_000;
    private static final int OWNERS = 100;
    private static final Duration PATIENCE = Duration.ofMinutes(30);

    private final int documents = Project.size(5_000, 250_000);

    @TempDir
    Path directory;

    private long stepBegan = System.nanoTime();

    @ParameterizedTest
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    @EnumSource(names = {"EMBEDDED", "POSTGRES_ELASTICSEARCH"})
    void itIsFoldedReadRebuiltRolledBackAndVerified(Stack stack) {
        String[] jvm = {
            Project.isLongRun() ? "-Xmx512m" : "-Xmx128m",
            "-XX:-UseSerialGC",
            "-XX:+UseG1GC",
            "-XX:+ExitOnOutOfMemoryError"
        };
        try (Site site = stack.fresh();
                ServerProcess server = ServerProcess.start(directory, site.yaml() + VIEWS, jvm)) {
            var http = new Http(server.url(), PATIENCE);
            append(http);
            http.get("/views/files/search" + FRESH + "&limit=1").ok();
            done(stack, "appended, folded and indexed");
            assertThat(server.output()).containsOnlyOnce("View files has left the grid");
            assertReadsAreRight(http);
            done(stack, "read, with one scan");

            server.kill().launch().awaitReady();
            assertThat(http.get("/views/files/documents/file-7")
                            .ok()
                            .at("/document/size")
                            .asInt())
                    .isEqualTo(7);
            done(stack, "restarted, and read by key");

            http.post("/views/files/rebuild").ok();
            awaitGeneration(http, 2);
            done(stack, "rebuilt");
            assertReadsAreRight(http);

            http.post("/views/files/rollback").ok();
            awaitGeneration(http, 1);
            assertReadsAreRight(http);
            done(stack, "rolled back, and read twice");

            JsonNode verified = http.post("/views/files/verify").ok();
            assertThat(verified.get("checked").asInt()).isEqualTo(documents);
            assertThat(verified.get("differences")).isEmpty();
            done(stack, "verified");
            http.send("DELETE", "/views/files", null);
        }
    }

    private void append(Http http) {
        var random = new Random(1);
        byte[] noise = new byte[DOCUMENT_BYTES * 3 / 4];
        for (int first = 0; first < documents; first += 50) {
            List<Object> appends = new ArrayList<>();
            for (int number = first; number < first + 50; number++) {
                random.nextBytes(noise);
                Map<String, Object> data = Map.of(
                        "owner",
                        "o" + number % OWNERS,
                        "size",
                        number,
                        "title",
                        "report n" + number,
                        "content",
                        Base64.getEncoder().encodeToString(noise));
                appends.add(
                        Map.of("stream", "file-" + number, "events", List.of(Map.of("type", "Saved", "data", data))));
            }
            http.post("/events", Map.of("appends", appends)).ok();
        }
    }

    private void assertReadsAreRight(Http http) {
        int last = documents - 1;
        assertThat(http.get("/views/files/documents/file-" + last + FRESH)
                        .ok()
                        .at("/document/size")
                        .asInt())
                .isEqualTo(last);
        assertThat(http.get("/views/files/search" + FRESH + "&q=n" + last).ok().findValuesAsText("key"))
                .containsExactly("file-" + last);
        assertThat(http.get("/views/files/documents" + FRESH + "&limit=2&order=size+desc&where="
                                + Http.encode("owner = 'o99'"))
                        .ok()
                        .findValuesAsText("key"))
                .containsExactly("file-" + last, "file-" + (last - OWNERS));
        assertThat(rows(http, "EXPLAIN SELECT size FROM files WHERE owner = 'o1'"))
                .contains("search index lookup in files");
        assertThat(rows(http, "SELECT count(*), max(size) FROM files WHERE owner = 'o99'"))
                .isEqualTo("[[%d,%d]]", documents / OWNERS, last);
        assertThat(rows(http, "EXPLAIN SELECT count(*) FROM files")).contains("scan of files in the document store");
        assertThat(rows(http, "SELECT count(*), sum(size) FROM files"))
                .isEqualTo("[[%d,%d]]", documents, (long) documents * last / 2);
        JsonNode status = http.get("/views/files").ok();
        assertThat(status.get("cached").asBoolean()).isFalse();
        assertThat(status.get("documents").asInt()).isEqualTo(documents);
    }

    private static String rows(Http http, String sql) {
        return http.post("/sql" + FRESH, Map.of("sql", sql)).ok().get("rows").toString();
    }

    private static void awaitGeneration(Http http, int generation) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(500))
                .until(() -> http.get("/views/files").ok().get("generation").asInt() == generation);
    }

    private void done(Stack stack, String step) {
        long now = System.nanoTime();
        System.out.printf(
                Locale.ROOT, "%d documents on %s: %s in %.1f s%n", documents, stack, step, (now - stepBegan) / 1e9);
        stepBegan = now;
    }
}
