package dev.millrace.acceptance.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.index.Hits;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.query.Query;
import dev.millrace.query.Where;
import dev.millrace.server.config.Configuration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MatchTest {
    private static final String SETTINGS = """
            views:
              grid: {fold: latest, fields: {name: text, brand: keyword}, search: {language: english, match: best, synonyms: [[tv, television]]}}
              stored: {fold: latest, fields: {name: text, brand: keyword}, search: {language: english, synonyms: [[tv, television]]}, cache: none}
            """;

    @Test
    void matchFindsWhatASearchForAllWordsFinds(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("millrace.yaml"), SETTINGS);
        try (Millrace millrace = Configuration.load(file, Map.of()).builder().start()) {
            Map.of("a", "Blue kettles", "b", "The television of Łódź", "c", "A kettle, blue")
                    .forEach((key, name) -> millrace.log()
                            .append(key, Expected.any(), NewEvent.of("Set", Map.of("name", name, "brand", key))));
            Map<String, String> found = Map.of(
                    "kettle blue",
                    "[a, c]",
                    "\"blue kettles\"",
                    "[a]",
                    "tv lodz",
                    "[b]",
                    "kettle brand:c",
                    "[c]",
                    "kett",
                    "[]",
                    "???",
                    "[]",
                    "",
                    "[a, b, c]");

            for (String view : List.of("grid", "stored")) {
                found.forEach((text, keys) -> {
                    Query query = Query.where(Where.match(text));
                    assertThat(Answers.queried(millrace, view, query)).as(text).hasToString(keys);
                    assertThat(Answers.searched(millrace, view, query)).as(text).hasToString(keys);
                    assertThat(Answers.reader(millrace, "stored").search(text).hits().stream()
                                    .map(Hits.Hit::key)
                                    .sorted()
                                    .toList())
                            .hasToString(keys);
                    for (String join : List.of("", " JOIN grid b ON a.brand = b.__key")) {
                        assertThat(Answers.sql(
                                                millrace,
                                                "SELECT a.__key FROM " + view + " a" + join + " WHERE match(?)",
                                                List.of(text))
                                        .as(String.class))
                                .hasToString(keys);
                    }
                });
                assertThat(Answers.queried(millrace, view, Query.where("NOT match('kettle') OR brand = 'c'")))
                        .containsExactly("b", "c");
            }
        }
    }
}
