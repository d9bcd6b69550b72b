package dev.millrace.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.jq.Jq;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Payload;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.testsupport.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the examples of the pages on configuration and jq. */
class ManualTest {
    @ParameterizedTest
    @ValueSource(strings = {"configuration.md", "jq.md"})
    void everyYamlExampleLoads(String page, @TempDir Path directory) throws IOException {
        Map<String, String> environment = Map.of("READ_TOKEN", "r", "ADMIN_TOKEN", "a");
        assertThat(find(page, "(?s)```yaml\n(.*?)```")).isNotEmpty().allSatisfy(example -> {
            Path file = Files.writeString(directory.resolve("millrace.yaml"), example.group(1));
            assertThat(Configuration.load(file, environment).data()).hasParentRaw(directory);
            assertThat(ViewDefinitions.load(file, environment)).isNotEmpty();
        });
    }

    @Test
    void everyProgramInATableGivesTheResultBesideIt() throws IOException {
        var event = new Event(
                new StreamId("s"),
                new Version(0),
                Position.START,
                "e",
                "t",
                Instant.EPOCH,
                Instant.EPOCH,
                Payload.of(Json.NULL),
                Json.EMPTY_OBJECT);
        assertThat(find("jq.md", "(?m)^\\| `([^`]+)` \\| `([^`]+)` \\|"))
                .hasSizeGreaterThan(10)
                .allSatisfy(row -> assertThat(
                                Jq.rank(row.group(1).replace("\\|", "|")).apply(event))
                        .hasToString(row.group(2)));
    }

    private static List<MatchResult> find(String page, String pattern) throws IOException {
        return Pattern.compile(pattern)
                .matcher(Files.readString(Project.root().resolve("docs").resolve(page)))
                .results()
                .toList();
    }
}
