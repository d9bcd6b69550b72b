package dev.millrace.acceptance.server;

import static dev.millrace.acceptance.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.acceptance.Http;
import dev.millrace.acceptance.ServerProcess;
import dev.millrace.acceptance.Site;
import dev.millrace.acceptance.Traffic;
import dev.millrace.backend.Backend;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.FaultProxy;
import dev.millrace.testsupport.Project;
import dev.millrace.testsupport.Servers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each server goes away under load and comes back. The small form cuts it off; the long one stops and starts it. */
class OutageTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "POSTGRES, log",
        "POSTGRES, documents",
        "MONGODB, documents",
        "ELASTICSEARCH, search",
        "OPENSEARCH, search"
    })
    void callsFailWith503AndWorkResumesUnaided(Servers server, String setting) throws Exception {
        try (Outage outage = Project.isLongRun() ? new Restart(server) : new Cut(server.address());
                var site = new Site(
                        Deployments.freshName(),
                        setting.equals("log") ? outage.address() : Backend.EMBEDDED,
                        setting.equals("documents") ? outage.address() : Backend.EMBEDDED,
                        setting.equals("search") ? outage.address() : Backend.EMBEDDED);
                ServerProcess millrace = ServerProcess.start(directory, site.yaml() + Traffic.views(1));
                var traffic = new Traffic(List.of(millrace.http()), 4, 20, "1s")) {
            Http http = millrace.http();
            traffic.awaitReads(20);

            outage.begin();

            eventually(() -> assertThat(
                            http.get("/views/accounts").ok().get("error").asText())
                    .contains(setting));
            if (setting.equals("log")) {
                assertThat(http.post("/streams/lost", "{\"events\":[{\"type\":\"Lost\"}]}")
                                .status())
                        .isEqualTo(503);
            } else {
                traffic.awaitWrites(10);
                // The searches that met the outage first may fill the queue until they time out.
                eventually(() -> assertThat(http.get("/views/accounts/search?after=head&wait=1s")
                                .status())
                        .isEqualTo(503));
            }
            if (setting.equals("search")) {
                http.get("/views/accounts/documents?after=head&wait=1m").ok();
                http.get("/health/ready").ok();
            } else {
                eventually(() -> assertThat(http.get("/health/ready"))
                        .matches(reply -> reply.status() == 503 && reply.text().contains(setting)));
            }

            outage.end();

            eventually(() -> {
                http.get("/health/ready").ok();
                assertThat(http.get("/views/accounts").ok().get("error").isNull())
                        .isTrue();
            });
            traffic.awaitReads(20);
            traffic.stopAndCheck(http);
            JsonNode status = http.get("/views/accounts").ok();
            assertThat(status.get("generation").asInt()).isEqualTo(1);
            assertThat(status.get("problems").asInt()).isZero();
            assertThat(millrace.output()).doesNotContain("millrace-test", "\tat ");
            eventually(() -> assertThat(millrace.output()).contains(setting + ": works again"));
        }
    }

    private interface Outage extends AutoCloseable {
        String address();

        void begin() throws Exception;

        void end() throws Exception;

        @Override
        void close() throws IOException;
    }

    private record Cut(String target, FaultProxy proxy) implements Outage {
        Cut(String target) {
            this(target, FaultProxy.before(target));
        }

        @Override
        public String address() {
            return proxy.reroute(target);
        }

        @Override
        public void begin() {
            proxy.set(FaultProxy.Mode.CUT);
        }

        @Override
        public void end() {
            proxy.set(FaultProxy.Mode.PASS);
        }

        @Override
        public void close() {
            proxy.close();
        }
    }

    /** A server of this test's own, since the one that the other tests use may be somebody's. */
    private static final class Restart implements Outage {
        private static final String FIRST_PORT = "24200";

        private final String name;
        private final String address;

        Restart(Servers server) throws IOException {
            server.address();
            name = server.name().toLowerCase(Locale.ROOT);
            String export = script("start");
            address = export.substring(export.indexOf('\'') + 1, export.lastIndexOf('\''));
        }

        @Override
        public String address() {
            return address;
        }

        @Override
        public void begin() throws IOException {
            script("stop");
        }

        @Override
        public void end() throws IOException {
            script("start");
        }

        @Override
        public void close() throws IOException {
            script("clean");
        }

        private String script(String action) throws IOException {
            var command =
                    new ProcessBuilder(Project.root().resolve("scripts/servers").toString(), action, name);
            command.environment()
                    .put(
                            "MILLRACE_SERVERS_DIR",
                            Path.of(System.getProperty("java.io.tmpdir"), "millrace-outages")
                                    .toString());
            command.environment().put("MILLRACE_SERVERS_PORT", FIRST_PORT);
            Process process = command.start();
            String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.onExit().join().exitValue())
                    .as(new String(process.getErrorStream().readAllBytes(), UTF_8))
                    .isZero();
            return printed;
        }
    }
}
