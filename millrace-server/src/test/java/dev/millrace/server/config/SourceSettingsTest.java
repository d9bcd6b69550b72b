package dev.millrace.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.definition.RowFold;
import dev.millrace.internal.definition.ViewDefinition;
import dev.millrace.internal.json.Mapping;
import dev.millrace.internal.view.fold.BoundView;
import dev.millrace.json.Json;
import dev.millrace.testsupport.Servers;
import dev.millrace.view.View;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceSettingsTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            sources: {a: {table: t}}                                         | from is missing
            sources: {a: {from: "mysql://u:hunter2@db/x"}}                   | postgresql://, mongodb:// or kafka://
            sources: {a: {from: "postgresql://u:hunter2@/x"}}                | names no host
            sources: {a: {from: "postgresql://db/x", topic: t}}              | unknown setting
            sources: {a: {from: "postgresql://db/x", include: [a..b]}}       | no name or path
            sources: {a: {from: "postgresql://db/x", zone: "+01:00"}}        | no such time zone
            sources: {a: {from: "mongodb://db/x", omit: [_id]}}              | cannot be omitted
            sources: {a: {from: "kafka://u:hunter2@broker:9092"}}            | kafka://host:9092
            views: {v: {source: a, fold: latest}}                            | shape the document with map
            views: {v: {map: ., fold: latest}}                               | add source
            views: {v: {source: a, map: $event.data}}                        | $event
            """)
    void aBadSettingIsRefusedWithItsCure(String yaml, String cure) {
        assertThatThrownBy(() -> load(yaml, Map.of()))
                .hasMessageContainingAll("line 1", cure)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aViewOfASourceCompilesAgainFromWhatTheCatalogKeeps() {
        View<Json> view = new ViewDefinitions()
                .compile("v", Json.parse("{\"source\": \"a\", \"map\": \"select(.n > 0) | {m: .n}\"}"));
        View<Json> again = new ViewDefinitions()
                .compile("v", ViewDefinition.of(view).source().definition());
        var rows = (RowFold) ViewDefinition.of(again).folding().fold();

        assertThat(BoundView.of(again).outline()).isEqualTo(BoundView.of(view).outline());
        assertThat(rows.map()
                        .apply(Json.parse("{\"n\": 1.50}"), Mapping.DEFAULT)
                        .sameValue(Json.parse("{\"m\": 1.5}")))
                .isTrue();
        assertThat(rows.map().apply(Json.parse("{\"n\": 0}"), Mapping.DEFAULT)).isNull();
    }

    @Test
    void thePasswordMayComeFromTheEnvironment() throws IOException {
        String address = Servers.POSTGRES.address();
        String password = address.replaceFirst(".*//[^:]*:([^@]*)@.*", "$1");
        String yaml = "sources: {absent_table: {from: '%s'}}".formatted(address.replace(":" + password + "@", "@"));

        assertThatThrownBy(load(yaml, Map.of("PGPASSWORD", password)).builder()::start)
                .hasMessageContaining("there is no table absent_table");
    }

    private Configuration load(String yaml, Map<String, String> environment) throws IOException {
        return Configuration.load(Files.writeString(directory.resolve("millrace.yaml"), yaml), environment);
    }
}
