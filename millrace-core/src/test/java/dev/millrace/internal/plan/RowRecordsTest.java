package dev.millrace.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.millrace.failure.MillraceException;
import dev.millrace.query.Field;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowRecordsTest {
    private final Sample sample = new Sample(
                    Field.keyword("who"), Field.number("paid"), Field.date("at"), Field.keyword("tags"))
            .with("a", "{'who':'ada','paid':5.0,'at':'2024-01-02T03:00:00Z','tags':['x'],'ship':{'to':'Oslo'}}")
            .with("b", "{'who':'ada','paid':0.25}");

    record Ship(String to) {}

    record Order(String key, List<String> tags, Instant at, LocalDate placedOn, Ship ship) {}

    record Total(@JsonProperty("who") String name, long count, BigDecimal sumPaid, int most) {}

    record Paid(long paid) {}

    @Test
    void componentsTakeTheColumnsOfTheirNames() {
        assertThat(sample.sql("SELECT *, at::date AS placed_on, ship FROM v").as(Order.class))
                .containsExactly(
                        new Order(
                                "a",
                                List.of("x"),
                                Instant.parse("2024-01-02T03:00:00Z"),
                                LocalDate.of(2024, 1, 2),
                                new Ship("Oslo")),
                        new Order("b", List.of(), null, null, null));
        assertThat(sample.sql("SELECT who, count(*), sum(paid), max(paid) most FROM v GROUP BY who")
                        .as(Total.class))
                .containsExactly(new Total("ada", 2, new BigDecimal("5.25"), 5));
        assertThat(sample.sql("SELECT count(*) FROM v").as(Long.class)).containsExactly(2L);
        assertThat(sample.sql("SELECT tags FROM v").as(String.class)).containsExactly("x", null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT who FROM v              | no column fits Paid.paid
            SELECT paid, 1 AS paid FROM v  | several columns
            SELECT NULL AS paid FROM v     | boxed type
            SELECT paid FROM v             | at .paid
            """)
    void aRowThatDoesNotFitIsRefusedAndNeverRoundedOrZeroed(String sql, String mention) {
        assertThatThrownBy(() -> sample.sql(sql).as(Paid.class))
                .isInstanceOf(MillraceException.class)
                .hasMessageContaining(mention);
    }
}
