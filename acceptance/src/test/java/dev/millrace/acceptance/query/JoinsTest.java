package dev.millrace.acceptance.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Millrace;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.server.config.Configuration;
import dev.millrace.view.After;
import dev.millrace.view.Part;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JoinsTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final String SETTINGS = """
            views:
              orders: {streams: order-, fold: latest, fields: {customer: keyword}}
              customers: {streams: customer-, fold: latest, fields: {country: keyword}}
            collections:
              cached: {fields: {name: keyword}}
              stored: {fields: {name: keyword}, cache: none}
            """;
    private static final String LIST = "SELECT o.__key, c.name FROM orders o JOIN customers c ON o.customer = c.__key";

    @TempDir
    static Path directory;

    private static Millrace millrace;

    record Listed(String key, String name) {}

    @BeforeAll
    static void start() throws IOException {
        Path file = Files.writeString(directory.resolve("millrace.yaml"), SETTINGS);
        millrace = Configuration.load(file, Map.of()).builder().start().awaitReady(PATIENCE);
        set("order-1", Map.of("customer", "customer-1"));
        set("customer-1", Map.of("name", "Ada", "country", "no"));
        for (String collection : List.of("cached", "stored")) {
            millrace.collection(collection).put("no", Json.of(Map.of("name", "Norway")));
            millrace.collection(collection).put("x", Json.of(Map.of("name", "order-1")));
        }
    }

    @AfterAll
    static void stop() {
        millrace.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"orders", "customers"})
    void withAfterBothSidesAreFreshOrTheJoinFails(String paused) {
        Answers.sql(millrace, LIST, List.of());
        millrace.control(paused).pause(Part.GRID);
        set("order-1", Map.of("customer", "customer-1"));
        After written = After.of(set("customer-1", Map.of("name", paused, "country", "no")));
        try {
            assertThatThrownBy(() -> millrace.sql(LIST, List.of(), written.waitingUpTo(Duration.ZERO)))
                    .isInstanceOfSatisfying(
                            MillraceException.class, e -> assertThat(e.code()).isEqualTo(Code.NOT_CAUGHT_UP));
        } finally {
            millrace.control(paused).resume(Part.GRID);
        }

        assertThat(millrace.sql(Listed.class, LIST, List.of(), written.waitingUpTo(PATIENCE)))
                .containsExactly(new Listed("order-1", paused));
    }

    @ParameterizedTest
    @ValueSource(strings = {"cached", "stored"})
    void aCollectionJoinsOnEitherSide(String collection) {
        String joined =
                "SELECT n.name, none.name FROM customers c JOIN @ n ON country = n.__key LEFT JOIN @ none ON '' = none.__key";
        String first =
                "SELECT count(*), min(customer) FROM @ n LEFT JOIN orders o ON name = o.__key WHERE name <> 'Norway'";

        assertThat(Answers.sql(millrace, joined.replace("@", collection), List.of())
                        .rows())
                .hasToString("[[Norway, null]]");
        assertThat(Answers.sql(millrace, first.replace("@", collection), List.of())
                        .rows())
                .hasToString("[[1, customer-1]]");
    }

    @Test
    void aSourceThatDoesNotExistIsNotFoundThoughNoRowNeedsIt() {
        assertThatThrownBy(() -> millrace.sql("SELECT * FROM orders JOIN nowhere n ON customer = n.__key WHERE FALSE"))
                .isInstanceOfSatisfying(
                        MillraceException.class, e -> assertThat(e.code()).isEqualTo(Code.NOT_FOUND));
    }

    private static Position set(String stream, Map<String, String> document) {
        return millrace.log()
                .append(stream, Expected.any(), NewEvent.of("Set", document))
                .position();
    }
}
