package dev.millrace.server.importer;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.failure.Code;
import dev.millrace.server.importer.parse.FileConvention;
import dev.millrace.server.importer.parse.FileOptions.Dates;
import dev.millrace.server.importer.parse.FileOptions.Decimal;
import dev.millrace.server.importer.parse.NumberFormats;
import dev.millrace.server.importer.parse.TimeFormats;
import java.time.Instant;
import java.time.ZoneId;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpellingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1.50 | | 1.50
            1.234 | | 1.234
            -1.5E+03 | | -1.5E+03
            +007 | | 7
            .5 | | 0.5
            5. | | 5
            0,125 | | 0.125
            12,5 | | 12.5
            1,234,567 | | 1234567
            1.234.567 | | 1234567
            12,34,567.8 | | 1234567.8
            1 234,50 | | 1234.50
            1'234.5 | | 1234.5
            −3 | | -3
            3- | | -3
            1,234 | POINT | 1234
            1,234 | COMMA | 1.234
            1.234 | COMMA | 1234
            12345678901234567890123456789012345678901 | | 12345678901234567890123456789012345678901
            """)
    void aNumberKeepsItsDigits(String cell, Decimal decimal, String json) {
        assertThat(number(cell, decimal)).isEqualTo(json);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,234", "1,2,3", "1,234 567", "--1", "-", ".", "1e", "NaN", "5%", "$5", "0x10", "(-1)"})
    void whatIsNotOneNumberIsRefused(String cell) {
        assertFails(Code.INVALID_INPUT, () -> number(cell, null)).contains(cell);
    }

    @Test
    void aDecimalCommaHoldsForTheNumbersAfterIt() {
        var numbers = new NumberFormats(new FileConvention<Decimal>("mark", null, () -> 1), false);
        numbers.read("n", "12,5");
        assertThat(numbers.read("n", "1.234")).isEqualTo("1234");
    }

    @Test
    void equalNumbersAndOnlyThoseShareTheirCanonicalText() {
        assertThat(Stream.of("120", "120.0", "1.2e2", "0.012E+4", "1200e-1").map(NumberFormats::canonical))
                .containsOnly("12e1");
        assertThat(Stream.of("0", "12", "-12", "1.2", "120", "0.12").map(NumberFormats::canonical))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2024-03-15 10:20:30.5+0530 | | 2024-03-15T04:50:30.500Z
            2024-03-15 10:20:30 UTC | | 2024-03-15T10:20:30Z
            2024-03-15 10:20:30+01 | | 2024-03-15T09:20:30Z
            2024/3/5 | | 2024-03-05T00:00:00Z
            15.03.2024 | | 2024-03-15T00:00:00Z
            3/15/2024 12:05 AM | | 2024-03-14T23:05:00Z
            03/03/2024 | | 2024-03-03T00:00:00Z
            June 5, 2024 | | 2024-06-05T00:00:00Z
            5-Jun-2024 1:05 pm | | 2024-06-05T11:05:00Z
            Fri, 15 Mar 2024 10:20:30 GMT | | 2024-03-15T10:20:30Z
            0 | | 1970-01-01T00:00:00Z
            2016-12-31T23:59:60.1234567891Z | | 2016-12-31T23:59:59.123456789Z
            1517966773840 | | 2018-02-07T01:26:13.840Z
            01/02/2024 | DMY | 2024-02-01T00:00:00Z
            01/02/2024 | MDY | 2024-01-02T00:00:00Z
            1517966773.25 | SECONDS | 2018-02-07T01:26:13.250Z
            202401310930 | MILLIS | 1976-05-31T14:35:10.930Z
            45000 | MILLIS | 1970-01-01T00:00:45Z
            45366 | EXCEL | 2024-03-15T00:00:00Z
            45366.5 | EXCEL | 2024-03-15T11:00:00Z
            """)
    void aTimeIsReadAsItIsMeant(String text, Dates dates, Instant instant) {
        assertThat(time(text, dates, ZoneId.of("Europe/Paris"))).isEqualTo(instant);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            01/02/2024 | --dates dmy
            15/03/24 | four-digit year
            2024-03-15 10:20:30 | --zone
            45366 | excel
            2000 | --dates millis
            20240315 | 2024-01-31
            202401310930 | --dates millis
            1517966773 | seconds
            2024-02-30 | is not a time
            31/31/2024 | is not a time
            5 Foo 2024 | is not a time
            """)
    void aTimeInDoubtIsNeverGuessed(String text, String cure) {
        assertFails(Code.INVALID_INPUT, () -> time(text, null, null)).contains(text, cure);
    }

    @ParameterizedTest
    @CsvSource({
        "25/02/2024, MDY, mdy",
        "02/25/2024, DMY, dmy",
        "1706693400000, SECONDS, seconds",
        "20240131, EXCEL, excel"
    })
    void aTimeThatDoesNotFitTheOptionIsRefusedWithBoth(String text, Dates dates, String option) {
        assertFails(Code.INVALID_INPUT, () -> time(text, dates, null)).contains(text, "--dates " + option);
    }

    /** Reads the only number of a file. */
    private static String number(String cell, Decimal option) {
        var decimal = new FileConvention<>("mark", option, () -> 1);
        String number = new NumberFormats(decimal, false).read("n", cell);
        assertThat(decimal.wasMisread()).isFalse();
        return number;
    }

    /** Reads the only time of a file. */
    private static Instant time(String text, Dates option, ZoneId zone) {
        var order = new FileConvention<>("order", option, () -> 1);
        Instant time = new TimeFormats(order, zone).read(text);
        assertThat(order.wasMisread()).isFalse();
        return time;
    }
}
