package dev.millrace.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.testsupport.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Public samples go in through the command line and come back as the same values. */
class SamplesTest {
    private static final ObjectMapper EXACT =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private static Session session;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        session = new Session(directory, "name: samples");
    }

    @AfterAll
    static void stop() {
        session.close();
    }

    @Test
    void everyCloudEventComesBackWithItsDataAndAttributes() throws IOException {
        List<Path> samples = samples("cloudevents");
        assertThat(samples).hasSize(13);

        for (Path file : samples) {
            // The samples share one id and two streams, so the file's name is the id.
            String id = file.getFileName().toString();
            session.run("import", file.toString(), "--id", id).ok();

            var sent = (ObjectNode) EXACT.readTree(file.toFile());
            sent.properties().removeIf(attribute -> attribute.getValue().isNull());
            String stream = sent.get(sent.has("subject") ? "subject" : "source").asText();
            assertSameCloudEvent(id, sent, last(stream));
        }
    }

    @Test
    void everyJsonTextComesBackAsTheSameValue() throws IOException {
        List<Path> samples = samples("jsontestsuite");
        assertThat(samples).hasSize(95);
        var events = new StringBuilder();
        for (Path file : samples) {
            events.append("{\"stream\":\"json\",\"type\":\"T\",\"data\":" + Files.readString(file) + "}\n");
        }

        session.pipe(events.toString(), "import", "-").ok();

        JsonNode read = EXACT.readTree(session.run("read", "json", "--json").ok());
        for (int i = 0; i < samples.size(); i++) {
            assertThat((Object) read.at("/events/" + i + "/data"))
                    .as("%s", samples.get(i))
                    .isEqualTo(EXACT.readTree(samples.get(i).toFile()));
        }
    }

    private static void assertSameCloudEvent(String id, ObjectNode sent, JsonNode read) {
        ObjectNode expected = EXACT.createObjectNode().put("id", id);
        expected.set("type", sent.get("type"));
        expected.put(
                "time",
                sent.has("time")
                        ? OffsetDateTime.parse(sent.get("time").asText())
                                .toInstant()
                                .toString()
                        : read.get("recordedAt").asText());
        if (sent.has("data_base64")) {
            expected.set("dataBase64", sent.get("data_base64"));
        } else {
            expected.set("data", Objects.requireNonNullElse(sent.get("data"), NullNode.instance));
        }
        expected.set("metadata", sent.remove(List.of("id", "type", "time", "data", "data_base64")));

        Object kept = ((ObjectNode) read).remove(List.of("stream", "version", "position", "recordedAt"));
        assertThat(kept).isEqualTo(expected);
    }

    private static JsonNode last(String stream) throws IOException {
        return EXACT.readTree(session.run("read", stream, "--backward", "--limit", "1", "--json")
                        .ok())
                .at("/events/0");
    }

    private static List<Path> samples(String folder) throws IOException {
        try (Stream<Path> files = Files.list(Project.sharedData(folder))) {
            return files.filter(file -> file.toString().endsWith(".json"))
                    .sorted()
                    .toList();
        }
    }
}
