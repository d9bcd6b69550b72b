package dev.millrace.acceptance.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.acceptance.Http;
import dev.millrace.acceptance.ServerProcess;
import dev.millrace.acceptance.Site;
import dev.millrace.acceptance.Stack;
import dev.millrace.acceptance.Traffic;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.testsupport.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Public data, imported through the command line, on every back end and against counts made without Millrace. */
class RealDataTest {
    private static final String VIEWS = """
            views:
              cases:
                streams: case-
                fold: '{events: ((.events // 0) + 1), steps: ((.steps // []) + [$event.type] | unique)}'
                fields: {events: number, steps: keyword}
                indexes: [steps]
              employees:
                streams: case-
                key: .data.employee
                fold: '{events: ((.events // 0) + 1)}'
                fields: {events: number}
              quakes:
                streams: quake-
                fold: '$event.data.properties | {place, mag, time}'
                fields: {place: text, mag: number, time: date}
                search: true
            """;
    private static final String FRESH = "?after=head&wait=2m";

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource(Stack.class)
    void patientsAndEarthquakesGiveTheSameAnswersOnEveryBackEnd(Stack stack) throws IOException {
        Path patients = Project.sharedData("patients.csv");
        Path earthquakes = Project.sharedData("earthquakes.json");
        try (Site site = stack.fresh();
                ServerProcess server = ServerProcess.start(directory, site.yaml() + VIEWS)) {
            String[] importPatients = {
                "import", patients.toString(), "--stream", "case-{patient}", "--type", "{handling}", "--time", "{time}"
            };
            server.run(importPatients).ok();
            assertThat(Traffic.events(server.http())).hasSize(5_442);
            server.run(importPatients).ok();
            assertThat(Traffic.events(server.http())).hasSize(5_442);
            checkPatients(server.http(), patients);

            server.run(
                            "import",
                            earthquakes.toString(),
                            "--records",
                            "features",
                            "--stream",
                            "quake-{id}",
                            "--type",
                            "Quake",
                            "--time",
                            "{properties.time}")
                    .ok();
            checkEarthquakes(server.http(), earthquakes);
            assertThat(server.run("verify", "quakes", "--json")
                            .json()
                            .get("checked")
                            .asInt())
                    .isEqualTo(1_707);
        }
    }

    private static void checkPatients(Http http, Path file) throws IOException {
        List<String[]> rows = Files.readAllLines(file).stream()
                .skip(1)
                .map(line -> line.split(",", -1))
                .toList();
        assertThat(eventCounts(http, "cases"))
                .hasSize(500)
                .isEqualTo(
                        rows.stream().collect(Collectors.groupingBy(row -> "case-" + row[1], Collectors.counting())));
        assertThat(eventCounts(http, "employees"))
                .hasSize(7)
                .isEqualTo(rows.stream().collect(Collectors.groupingBy(row -> row[2], Collectors.counting())));
        assertThat(http.all("/views/cases/documents" + FRESH + "&where=" + Http.encode("steps = 'X-Ray'"))
                        .keySet())
                .isNotEmpty()
                .isEqualTo(rows.stream()
                        .filter(row -> row[0].equals("X-Ray"))
                        .map(row -> "case-" + row[1])
                        .collect(Collectors.toSet()));
    }

    private static void checkEarthquakes(Http http, Path file) throws IOException {
        List<JsonNode> strong = new ArrayList<>();
        for (JsonNode quake : JsonCodec.readTree(Files.readAllBytes(file)).get("features")) {
            if (quake.at("/properties/place").asText().contains("Alaska")
                    && quake.at("/properties/mag").asDouble() >= 4) {
                strong.add(quake);
            }
        }
        strong.sort(Comparator.comparingDouble(
                        (JsonNode quake) -> -quake.at("/properties/mag").asDouble())
                .thenComparing(quake -> quake.get("id").asText()));
        String search = "/views/quakes/search" + FRESH + "&q=alaska&order=mag%20desc&where=" + Http.encode("mag >= 4");

        assertThat(http.get(search).ok().get("total").asInt()).isPositive().isEqualTo(strong.size());
        assertThat(http.all(search).keySet())
                .containsExactlyElementsOf(strong.stream()
                        .map(quake -> "quake-" + quake.get("id").asText())
                        .toList());
    }

    private static Map<String, Long> eventCounts(Http http, String view) {
        return http.all("/views/" + view + "/documents" + FRESH).entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, each -> each.getValue().get("events").asLong()));
    }
}
