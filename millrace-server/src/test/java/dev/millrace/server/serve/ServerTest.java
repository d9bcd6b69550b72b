package dev.millrace.server.serve;

import static dev.millrace.testsupport.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.failure.Code;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import dev.millrace.server.config.Configuration;
import dev.millrace.testsupport.Project;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerTest {
    @TempDir
    Path directory;

    @Test
    void closingGivesBackThePortAndTheDataAndKeepsTheEvents() throws IOException {
        URI url;
        try (MillraceServer server = MillraceServer.start(onPort(0))) {
            url = URI.create(server.url());
            server.millrace().log().append("kept", Expected.none(), NewEvent.of("Kept", 1));
        }
        assertThatThrownBy(() -> read(url + "/head")).isInstanceOf(ConnectException.class);

        try (MillraceServer server = MillraceServer.start(onPort(url.getPort()))) {
            assertThat(read(server.url() + "/streams/kept/0")).contains("\"type\":\"Kept\"");
        }
    }

    @Test
    void aPortInUseIsOneLineAndLeavesTheDataFree() throws IOException {
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertFails(Code.INVALID_CONFIGURATION, () -> MillraceServer.start(onPort(taken.getLocalPort())))
                    .hasLineCount(1)
                    .contains("127.0.0.1:" + taken.getLocalPort(), "--port");
        }
        MillraceServer.start(onPort(0)).close();
    }

    @Test
    void theMetricsAreThoseThatTheManualAndTheAlertsNameAndNoLabelIsAnId() throws IOException {
        Path file = Files.writeString(directory.resolve("millrace.yaml"), """
                views: {latest: {fold: latest, search: true}}
                collections: {requests: {}}
                """);
        try (MillraceServer server =
                MillraceServer.start(Configuration.load(file, Map.of()).withPort(0))) {
            server.millrace().consume("mailer", Filter.ALL, event -> {});
            server.millrace().log().append("private-id", Expected.none(), NewEvent.of("T", Map.of()));
            read(server.url() + "/views/latest/documents/private-id?after=head&wait=2m");
            String metrics = read(server.url() + "/metrics");
            Set<String> families = find("(?m)^# TYPE (\\w+)", metrics);
            Set<String> series = find("(?m)^(\\w+)", metrics);
            Set<String> documented =
                    find("`(millrace_\\w+)`", page("metrics.md").split("## With Elasticsearch", -1)[0]);

            assertThat(metrics)
                    .contains("route=\"/views/{view}/documents/{key}\"")
                    .doesNotContain("private-id");
            assertThat(series).containsAll(find("\\b((?:millrace|jvm|process)_\\w+)", page("alerts.yml")));
            assertThat(families.stream().filter(name -> name.startsWith("millrace_") && !name.endsWith("_max")))
                    .containsExactlyInAnyOrderElementsOf(documented);
        }
    }

    private Configuration onPort(int port) {
        return Configuration.defaults().withData(directory).withPort(port);
    }

    /** Leaves out the metrics of sources, which need a database. */
    private static String page(String name) throws IOException {
        return Files.readString(Project.root().resolve("docs").resolve(name)).replace("millrace_source_", "");
    }

    private static Set<String> find(String regex, String text) {
        Set<String> found = Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .collect(Collectors.toSet());
        assertThat(found).isNotEmpty();
        return found;
    }

    private static String read(String url) throws IOException {
        try (InputStream in = URI.create(url).toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
