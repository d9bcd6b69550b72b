package dev.millrace.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.spi.query.Condition;
import java.math.BigDecimal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The edges of SQL's functions, with PostgreSQL's answers. The random queries compare the rest with a real one. */
class TermsTest {
    private final Sample sample = new Sample(Field.number("n"), Field.keyword("s"), Field.date("t"))
            .with("k", "{'n':2.5,'s':'Straße','t':'2024-03-31T00:30:00Z'}");

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            1 + 2 * 3 - -1                          ; 8
            -7 / 2                                  ; -3
            7 / 2.0                                 ; 3.5000000000000000
            1 / 3::numeric                          ; 0.33333333333333333333
            -n % 2                                  ; -0.5
            round(n) || ' ' || round(-n)            ; 3 -3
            round(n, 3)                             ; 2.500
            round(1250.0, -2)                       ; 1300
            n::int / 2                              ; 1
            n + '1.5'                               ; 4.0
            n + NULL                                ; null
            CASE WHEN n > 0 THEN 1 ELSE n / 0 END   ; 1
            CASE left(s, 1) WHEN 'S' THEN 1 END     ; 1
            CASE -n WHEN -2.5 THEN 1 END            ; 1
            upper(s)                                ; STRAßE
            s || NULL                               ; null
            concat(s, NULL, TRUE, t)                ; Straßet2024-03-31 00:30:00+00
            substr(s, 0, 3)                         ; St
            right(s, -4)                            ; ße
            date_trunc('century', t)                ; 2001-01-01T00:00:00Z
            t::date::text                           ; 2024-03-31
            concat(t::date, '/', DATE '2024-01-02') ; 2024-03-31/2024-01-02
            date_trunc('WEEK', t)                   ; 2024-03-25T00:00:00Z
            date_trunc('day', t, 'europe/paris')    ; 2024-03-30T23:00:00Z
            t - INTERVAL '1' MONTH                  ; 2024-02-29T00:30:00Z
            INTERVAL '90 minutes' + t               ; 2024-03-31T02:00:00Z
            '2024-01-01 10:00'::timestamp           ; 2024-01-01T10:00:00Z
            now() = current_timestamp               ; true
            """)
    void aTermHasItsValue(String term, String value) {
        assertThat(sample.sql("SELECT " + term + " FROM v").rows()).hasToString("[[" + value + "]]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            n % 0                                   ; division by zero
            n * 1e999 * 1e999                       ; over 1,000 digits
            round(n, 1.5)                           ; whole number
            round(n, 1, 2)                          ; give 1 or 2
            coalesce(n, s)                          ; different types
            s::numeric                              ; not a number
            s::uuid                                 ; text, numeric
            substr(s, 1, -1)                        ; negative
            t + 1                                   ; INTERVAL
            t + INTERVAL 'soon'                     ; no length of time
            t + INTERVAL '999999999999 years'       ; years 0 to 9999
            INTERVAL '1 day'                        ; stands alone
            lower(DISTINCT s)                       ; no aggregate
            """)
    void aTermThatHasNoValueIsRefused(String term, String mention) {
        Sample.assertRefused(() -> sample.sql("SELECT " + term + " FROM v"), mention);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "date_trunc('fortnight', t)",
                "date_trunc('day', t, '+01')",
                "extract(age FROM t)",
                "s ILIKE 'a\\'"
            })
    void aWrongConstantIsRefusedThoughThereIsNoRow(String term) {
        Sample.assertRefused(() -> sample.sql("SELECT " + term + " FROM v WHERE FALSE"), ";");
    }

    @Test
    void aConstantExpressionLeavesATestThatAnIndexCanServe() {
        assertThat(QueryPlans.page(
                                sample.schema(),
                                Query.where("t > now() - INTERVAL ? AND s LIKE ? || '%'", "1 day", "a"))
                        .where()
                        .parts())
                .hasSize(2)
                .allMatch(Condition.FieldTest.class::isInstance);
    }

    @Test
    void termsAtTheLimitsAreAnsweredAndLargerOnesRefused() {
        assertThat(sample.sql("SELECT sum(n)" + " + 1".repeat(199) + " FROM v").rows())
                .hasToString("[[201.5]]");
        assertThat(sample.where("(".repeat(31) + "n > 0"
                        + " BETWEEN FALSE AND TRUE)".repeat(31).replaceFirst(" BETWEEN FALSE AND TRUE", "")))
                .isEqualTo("k");

        Sample.assertRefused(() -> sample.where("n + ? > 0", new BigDecimal("1e999999999")), "needs a number");
        Sample.assertRefused(() -> sample.sql("SELECT n" + " + 1".repeat(201) + " FROM v"), "200 operators");
        Sample.assertRefused(() -> sample.sql("SELECT " + "- ".repeat(40) + "n FROM v"), "nested");
        Sample.assertRefused(
                () -> sample.sql(
                        "SELECT " + "replace(".repeat(30) + "s" + ", 'a', 'aaaaaaaaaa')".repeat(30) + " FROM v"),
                "4 MiB");
    }
}
