package dev.millrace.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.millrace.Millrace;
import dev.millrace.json.Json;
import dev.millrace.log.Events;
import dev.millrace.log.Expected;
import dev.millrace.log.Log;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.spring.Contexts.Noted;
import dev.millrace.view.View;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.annotation.JsonNaming;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.ser.std.ToStringSerializer;

/** Millrace's Jackson 2 beside Boot's Jackson 3. */
class JacksonTest {
    record Moved(
            @JsonSerialize(using = ToStringSerializer.class) String address) {}

    record Batch(List<Moved> moves) {}

    @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
    @com.fasterxml.jackson.databind.annotation.JsonNaming(
            com.fasterxml.jackson.databind.PropertyNamingStrategies.SnakeCaseStrategy.class)
    record ForBoth(String homeTown) {}

    interface Renaming {
        @JsonProperty("body")
        String text();
    }

    @TempDir
    Path data;

    @Test
    void anAnnotationOfJackson3IsRefusedUnlessItsCounterpartIsThere() {
        Contexts.in(data).run(context -> {
            Millrace millrace = context.getBean(Millrace.class);
            Log log = millrace.log();
            String cure = "put @com.fasterxml.jackson.databind.annotation.JsonSerialize beside it";

            for (Object event : List.of(new Moved("a"), new Batch(List.of(new Moved("a"))))) {
                assertThatThrownBy(() -> log.append("s", Expected.any(), event)).hasMessageContaining(cure);
                assertThatThrownBy(() -> Json.of(Map.of("event", event))).hasMessageContaining(cure);
            }
            assertThatThrownBy(
                            () -> millrace.apply(View.of("moves", Moved.class).latest()))
                    .hasMessageContaining(cure);
            assertThat(log.head()).isEqualTo(Position.START);
            log.append("s", Expected.none(), new ForBoth("a"));
            assertThat(log.last("s").orElseThrow().data()).hasToString("{\"home_town\":\"a\"}");
        });
    }

    @Test
    void beansOfEventsAndModulesApplyAndAControllerCanReturnAnEvent() {
        Contexts.in(data)
                .withBean(Events.class, () -> Events.of().alias("Jotted", Noted.class))
                .withBean(Module.class, () -> new SimpleModule().setMixInAnnotation(Noted.class, Renaming.class))
                .run(context -> {
                    Log log = context.getBean(Millrace.class).log();
                    log.append("s", Expected.none(), NewEvent.of("Jotted", Map.of("body", "a")), new Noted("b"));
                    JsonMapper web = JsonMapper.builder()
                            .addModule(context.getBean(JacksonModule.class))
                            .build();

                    assertThat(log.events("s")
                                    .map(event -> event.data(Noted.class).text()))
                            .containsExactly("a", "b");
                    assertThat(web.writeValueAsString(log.events("s").toList()))
                            .contains("\"stream\":\"s\"", "\"data\":{\"body\":\"a\"}", "\"data\":{\"body\":\"b\"}")
                            .doesNotContain("Jotted", "payload");
                });
    }
}
