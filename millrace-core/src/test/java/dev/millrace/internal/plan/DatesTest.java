package dev.millrace.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.json.Json;
import dev.millrace.query.Field;
import dev.millrace.spi.query.FieldValues;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatesTest {
    private final Sample sample = new Sample(Field.date("at"), Field.keyword("day"))
            .with("a", "{'at':'2024-03-31T15:00:00Z','day':'2024-03-31'}")
            .with("b", "{'at':'2024-03-01T00:30:00+02:00'}")
            .with("e", "{'at':1710000000}")
            .with("j", "{'at':'2024-03-20T10:00:00.000+0100'}")
            .with("m", "{'at':1710000000000}");

    @ParameterizedTest
    @ValueSource(strings = {"1710000000", "1710000000.25", "19800", "\"20240320\"", "\"2024\"", "\"2024-03-20T10:00\""})
    void whatCouldMeanSeveralTimesIsAProblemThatNamesTheCure(String value) {
        FieldValues read = sample.schema().read(Json.parse("{\"at\":" + value + "}"));

        assertThat(read.values(0)).isEmpty();
        assertThat(read.misfits()).singleElement().asString().contains("not seconds", "offset", "todate");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            at < '2000-01-01'                                          | ~~
            at = '2024-03-20T09:00:00Z'                                | j
            at = 1710000000000                                         | m
            at >= TIMESTAMP '2024-03-31 00:00:00'                      | a
            at IN (TIMESTAMP '2024-03-20 09:00', DATE '2024-03-01')    | j
            at = TIMESTAMP '2024-03-20 10:00:00+01'                    | j
            at BETWEEN DATE '2024-02-29' AND TIMESTAMP '2024-03-01'    | b
            day = DATE '2024-03-31'                                    | a
            DATE '2024-03-01' < TIMESTAMP '2024-03-01 00:30:00+02:00'  | ~~
            """)
    void aConditionComparesInstants(String condition, String keys) {
        assertThat(sample.where(condition)).isEqualTo(keys);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"'2024'", "2024", "1710000000", "'2024-03-31 00:00:00'", "DATE '2024'", "DATE '2023-02-29'"})
    void aConditionRefusesWhatCouldMeanSeveralTimes(String value) {
        Sample.assertRefused(() -> sample.where("at >= " + value), "TIMESTAMP '2024-01-31 09:30:00'");
    }

    @Test
    void javasTimesAreTheSameInDocumentsAndParameters() {
        for (LocalDate day : List.of(LocalDate.of(2024, 3, 20), LocalDate.of(1970, 1, 20))) {
            Instant instant = day.atStartOfDay().toInstant(ZoneOffset.UTC);
            var zoned = instant.atZone(ZoneId.of("Europe/Paris"));
            for (Object time : List.of(
                    instant, day, zoned, zoned.toOffsetDateTime(), Date.from(instant), GregorianCalendar.from(zoned))) {
                Sample one = new Sample(Field.date("at")).with("k", Json.of(Map.of("at", time)));

                assertThat(one.sql("SELECT at FROM v WHERE at = ?", time).rows())
                        .as(time.getClass().getName())
                        .containsExactly(List.of(instant));
            }
        }
        Sample.assertRefused(() -> sample.where("at > ?", LocalDateTime.of(2024, 3, 20, 10, 0)), "offset");
    }
}
