package dev.millrace.acceptance.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.acceptance.Http;
import dev.millrace.acceptance.ServerProcess;
import dev.millrace.acceptance.Site;
import dev.millrace.backend.Backend;
import dev.millrace.json.Json;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.server.config.Configuration;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Servers;
import dev.millrace.view.After;
import dev.millrace.view.Problem;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A view on Elasticsearch, as its users meet it. */
class SearchServerTest {
    private static final String VIEWS = """
            views:
              counts:
                fold: latest
                search: {mappings: {properties: {n: {type: integer}}}}
            """;
    private static final String UNFIT = "{\"events\":[{\"type\":\"Counted\",\"data\":{\"n\":\"many\"}}]}";

    @TempDir
    Path directory;

    @Test
    void aRejectedDocumentIsListedInJava() throws IOException {
        try (Site site = site()) {
            Path file = Files.writeString(directory.resolve("millrace.yaml"), site.yaml() + VIEWS);
            try (Millrace millrace =
                    Configuration.load(file, Map.of()).builder().start()) {
                millrace.log().append("a", Expected.none(), NewEvent.of("Counted", Json.parse("{\"n\":\"many\"}")));
                After caughtUp = After.HEAD.waitingUpTo(Duration.ofMinutes(1));

                assertThat(millrace.view("counts").after(caughtUp).search("").problems())
                        .isOne();
                assertThat(millrace.control("counts").problems(10))
                        .extracting(Problem::key)
                        .containsExactly("a");
            }
        }
    }

    @Test
    void aRejectedDocumentIsListedOverHttpAndByTheCommandLine() {
        try (Site site = site();
                ServerProcess server = ServerProcess.start(directory, site.yaml() + VIEWS)) {
            Http http = server.http();
            http.post("/streams/a", UNFIT).ok();

            assertThat(http.get("/views/counts/problems?after=head&wait=1m")
                            .ok()
                            .findValuesAsText("key"))
                    .containsExactly("a");
            assertThat(server.run("problems", "counts").ok()).contains("the search index rejected it", "1 problem");

            server.run("pause", "counts", "--part", "search").ok();
            http.post("/streams/b", UNFIT).ok();
            assertThat(http.get("/views/counts/problems?after=head&wait=200ms").code())
                    .isEqualTo("not_caught_up");
        }
    }

    @Test
    void hostsMayHaveUnderscoresAsContainersDo() throws IOException {
        // With this file, a JVM asks no name server.
        String host = URI.create(Servers.ELASTICSEARCH.address()).getHost();
        Path hosts =
                Files.writeString(directory.resolve("hosts"), host + " search_1\n127.0.0.1 millrace_1 localhost\n");
        String names = "-Djdk.net.hosts.file=" + hosts;
        try (Site site = site();
                ServerProcess server =
                        ServerProcess.start(directory, site.yaml().replace(host, "search_1") + VIEWS, names)) {
            String url = server.url().replace("127.0.0.1", "millrace_1");
            server.http().post("/streams/a", UNFIT.replace("\"many\"", "7")).ok();

            assertThat(server.runWith(List.of(names), "search", "counts", "7", "--wait", "1m", "--url", url)
                            .ok())
                    .contains("1 hit");
            assertThat(server.runWith(List.of(names), "status", "--url", "http://millrace_2:7700")
                            .err())
                    .contains("no server answers at http://millrace_2:7700");
        }
    }

    private static Site site() {
        return new Site(Deployments.freshName(), Backend.EMBEDDED, Backend.EMBEDDED, Servers.ELASTICSEARCH.address());
    }
}
