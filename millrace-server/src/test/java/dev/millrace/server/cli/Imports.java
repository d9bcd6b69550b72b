package dev.millrace.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.json.Json;
import dev.millrace.testsupport.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Imports files into one stream of a real server, and reads it back. */
record Imports(Session session, String stream) {
    private static final AtomicInteger STREAMS = new AtomicInteger();
    private static final Path SAMPLES =
            Project.root().resolve("millrace-server/src/test/resources/dev/millrace/server/cli/import");

    static Imports intoANewStream(Session session) {
        return new Imports(session, "s" + STREAMS.incrementAndGet() + "s");
    }

    static String sample(String name) {
        return SAMPLES.resolve(name).toString();
    }

    /** @param command a sample's name or a file of the session, and options, separated by spaces */
    Session.Outcome run(String command) {
        List<String> arguments = new ArrayList<>(List.of(("import " + command).split(" ", -1)));
        if (Files.exists(SAMPLES.resolve(arguments.get(1)))) {
            arguments.set(1, sample(arguments.get(1)));
        }
        if (!arguments.contains("--stream")) {
            arguments.addAll(List.of("--stream", stream));
        }
        return session.run(arguments.toArray(String[]::new));
    }

    /** Asserts that the import is refused and writes nothing, and returns the message. */
    String asks(String command) {
        List<JsonNode> before = events();
        String message = run(command).failed(1);
        assertThat(message).contains("Nothing was written");
        assertThat(events()).hasSameSizeAs(before);
        return message;
    }

    /** Returns the events of the streams whose ids begin with this one's. */
    List<JsonNode> events() {
        return session.run("export", "--streams", stream)
                .ok()
                .lines()
                .map(line -> Json.parse(line).as(JsonNode.class))
                .toList();
    }

    List<String> each(String field) {
        return events().stream()
                .map(event -> event.get("data").path(field).asText("null"))
                .toList();
    }
}
