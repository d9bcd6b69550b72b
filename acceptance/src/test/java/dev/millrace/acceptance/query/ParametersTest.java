package dev.millrace.acceptance.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.StdDelegatingSerializer;
import com.fasterxml.jackson.databind.util.StdConverter;
import dev.millrace.Millrace;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.view.After;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParametersTest {

    enum Level {
        LOW
    }

    @TempDir
    Path data;

    @Test
    void aParameterIsSpeltAsTheInstanceSpellsItInDocuments() {
        var module = new SimpleModule()
                .addSerializer(Level.class, new StdDelegatingSerializer(new StdConverter<Level, String>() {
                    @Override
                    public String convert(Level level) {
                        return level.name().toLowerCase(Locale.ROOT);
                    }
                }));
        CollectionDefinition<Json> alarms = CollectionDefinition.of("alarms", Json.class)
                .field(Field.keyword("level"))
                .field(Field.date("at"));
        Instant at = Instant.parse("2024-06-01T10:00:00.123456Z");
        try (Millrace millrace = Millrace.builder()
                .data(data)
                .jacksonModule(module)
                .collection(alarms)
                .start()) {
            millrace.collection(alarms).put("a", Json.of(Map.of("level", "low", "at", at.toString())));

            assertThat(millrace.collection(alarms)
                            .query(Query.where("level = ? AND at = ?", Level.LOW, Timestamp.from(at)))
                            .documents())
                    .hasSize(1);
            assertThat(millrace.sql(
                                    "SELECT __key FROM alarms WHERE level IN (?)",
                                    List.of(List.of(Level.LOW)),
                                    After.ANY)
                            .rows())
                    .hasSize(1);
        }
    }
}
