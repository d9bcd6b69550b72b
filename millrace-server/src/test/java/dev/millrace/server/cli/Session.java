package dev.millrace.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.json.Json;
import dev.millrace.server.cli.base.Shell;
import dev.millrace.server.config.Configuration;
import dev.millrace.server.serve.MillraceServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A real embedded server, and commands that run against it in this process. */
final class Session implements AutoCloseable {
    static final String ORDERS = """
            views:
              orders:
                streams: order-
                fold: |
                  if $event.type == "Placed" then $event.data + {paid: 0} else .paid += $event.data.amount end
                fields: {customer: keyword, note: text, paid: number}
                search: true
            """;
    static final String REQUESTS = """
            collections:
              requests: {ttl: 24h, fields: {tenant: keyword}}
            """;

    final Path directory;
    final MillraceServer server;
    final Map<String, String> environment = new HashMap<>();

    /** What a command printed, and its exit code. */
    record Outcome(int exit, String out, String err) {
        String ok() {
            assertThat(exit).as("%s%s", out, err).isZero();
            return out;
        }

        JsonNode json() {
            return Json.parse(ok()).as(JsonNode.class);
        }

        /** Asserts an exit code and that there is no stack trace, and returns the message. */
        String failed(int code) {
            assertThat(exit).as("%s%s", out, err).isEqualTo(code);
            assertThat(err).doesNotContain("\tat ", "Exception");
            return err;
        }
    }

    Session(Path directory, String yaml) throws IOException {
        this.directory = Files.createDirectories(directory);
        server = MillraceServer.start(
                Configuration.load(write("millrace.yaml", yaml), Map.of()).withPort(0));
        environment.put("MILLRACE_URL", server.url());
        await().atMost(Duration.ofMinutes(2))
                .until(() -> server.millrace().health().ready());
    }

    /** Runs a command that needs no server. */
    static Outcome alone(Path directory, String... arguments) {
        return execute(directory, Map.of(), "", arguments);
    }

    Path write(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text);
    }

    Outcome run(String... arguments) {
        return pipe("", arguments);
    }

    Outcome pipe(String input, String... arguments) {
        return execute(directory, environment, input, arguments);
    }

    /** Returns the log as JSON Lines without what each log gives anew. */
    List<String> portableLog() {
        return run("export")
                .ok()
                .lines()
                .map(line -> line.replaceAll("\"(position|recordedAt)\":\"[^\"]*\",", ""))
                .toList();
    }

    @Override
    public void close() {
        server.close();
    }

    private static Outcome execute(Path directory, Map<String, String> environment, String input, String... arguments) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        var in = new ByteArrayInputStream(input.getBytes(UTF_8));
        int exit = Main.run(new Shell(in, out, err, environment, directory, false), arguments);
        return new Outcome(exit, out.toString(UTF_8), err.toString(UTF_8));
    }
}
