package dev.millrace.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
    @ParameterizedTest
    @CsvSource({
        "2024-02-29T12:00:00+02:00, 2024-02-29T10:00:00Z",
        "2024-02-29 12:00:00.5Z, 2024-02-29T12:00:00.5Z",
        "2024-02-29t12:00:00z, 2024-02-29T12:00:00Z",
        "2024-02-29T12:00:00.123456789999-00:00, 2024-02-29T12:00:00.123456789Z",
        "2016-12-31T23:59:60Z, 2016-12-31T23:59:59Z",
        "2024-02-29, 2024-02-29T00:00:00Z",
        "1700000000123, 2023-11-14T22:13:20.123Z",
        "-1, 1969-12-31T23:59:59.999Z"
    })
    void rfc3339PlainDatesAndMillisecondsAreRead(String text, Instant time) {
        assertThat(Times.parse(text)).contains(time);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "now",
                "2023-02-29",
                "2024-02-29T12:00:00",
                "29/02/2024",
                "1.5",
                "999999999999999",
                "+10000-01-01T00:00:00Z"
            })
    void anythingElseIsNoTime(String text) {
        assertThat(Times.parse(text)).isEmpty();
    }
}
