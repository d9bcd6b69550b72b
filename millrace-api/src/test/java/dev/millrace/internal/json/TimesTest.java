package dev.millrace.internal.json;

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
        "2024-03-20T10:00:00.000+0100, 2024-03-20T09:00:00Z",
        "2024-03-20 10:00-0530, 2024-03-20T15:30:00Z",
        "2024-03-20 10:00:00+01, 2024-03-20T09:00:00Z",
        "0, 1970-01-01T00:00:00Z",
        "31536000000, 1971-01-01T00:00:00Z",
        "-31536000001, 1968-12-31T23:59:59.999Z"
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
                "2024",
                "19800",
                "20240320",
                "20240320103000",
                "1710000000",
                "-1710000000",
                "31535999999",
                "2023-02-29T12:00:00Z",
                "999999999999999",
                "+10000-01-01T00:00:00Z"
            })
    void anythingElseIsNoTime(String text) {
        assertThat(Times.parse(text)).isEmpty();
    }
}
