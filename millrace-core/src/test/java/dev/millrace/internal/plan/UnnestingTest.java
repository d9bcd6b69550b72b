package dev.millrace.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.json.Json;
import dev.millrace.query.Field;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnnestingTest {
    private final Sample orders = new Sample(
                    Field.number("price"),
                    Field.number("n"),
                    Field.keyword("tags"),
                    Field.keyword("lines.sku"),
                    Field.number("lines.qty"),
                    Field.keyword("lines.parts.id"),
                    Field.number("lines.parts.kg"),
                    Field.number("fees.cents"))
            .with("a", """
                    {'price':10,'tags':['x','y'],'n':[1,9,1],'fees':[{'cents':1},{'cents':2}],'lines':[
                      {'sku':'A','qty':1,'parts':[{'id':'p','kg':2},{'id':'q','kg':3}]},
                      {'qty':9,'sku':'B','parts':[{'id':'p','kg':5}]}]}""")
            .with("b", "{'price':20,'tags':'x','lines':[{'sku':'A','qty':3},{'sku':'A','qty':4},{'qty':100}]}")
            .with("c", "{'price':40,'lines':[]}")
            .with("d", "{'price':80,'lines':{'sku':'C','qty':6}}");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            lines.sku, sum(lines.qty) FROM v GROUP BY 1                        | [[A, 8], [B, 9], [C, 6], [null, 100]]
            min(lines.qty), max(lines.qty), count(lines.qty) FROM v GROUP BY lines.sku LIMIT 2 | [[1, 4, 3], [9, 9, 1]]
            count(*), sum(price), sum(fees.cents), sum(lines.qty) FROM v GROUP BY lines.sku LIMIT 1 | [[2, 30, 3, 8]]
            lines.sku, lines.qty FROM v WHERE price = 10 GROUP BY 1, 2         | [[A, 1], [B, 9]]
            tags, lines.sku, avg(lines.qty) FROM v WHERE tags = 'y' GROUP BY 1, 2 | [[x, A, 1], [x, B, 9], [y, A, 1], [y, B, 9]]
            lines.sku, sum(lines.parts.kg) FROM v GROUP BY 1 LIMIT 2           | [[A, 5], [B, 5]]
            lines.parts.id, sum(lines.parts.kg), sum(lines.qty) FROM v GROUP BY 1 LIMIT 2 | [[p, 7, 10], [q, 3, 1]]
            sum(lines.qty), sum(fees.cents), count(*) FROM v                   | [[123, 3, 4]]
            sum(lines.qty), count(*) FROM v WHERE lines.sku = 'A'              | [[8, 2]]
            sum(lines.qty) FROM v WHERE lines.sku <> 'A'                       | [[15]]
            sum(lines.qty) FROM v WHERE lines.sku = 'A' AND lines.qty > 3      | [[4]]
            sum(lines.qty) FROM v WHERE lines.sku = 'B' OR price = 20          | [[116]]
            lines.sku, count(*) FROM v WHERE lines.qty = 9 GROUP BY 1          | [[B, 1]]
            sum(price) FROM v WHERE lines.sku = 'A' AND lines.sku = 'B'        | [[10]]
            sum(lines.qty * lines.qty), sum(lines.qty * price) FROM v          | [[10143, 2720]]
            lines.sku, sum(lines.qty * price) FROM v GROUP BY 1 LIMIT 2        | [[A, 150], [B, 90]]
            lower(lines.sku), sum(price * 2), count(*) FROM v GROUP BY 1 LIMIT 1 | [[a, 60, 2]]
            sum(lines.qty * lines.parts.kg) FROM v WHERE fees.cents * 2 = 4    | [[50]]
            sum(lines.qty) FILTER (WHERE lines.sku = 'A'), count(*) FROM v     | [[8, 4]]
            count(DISTINCT lines.sku) FROM v WHERE lines.qty < 7               | [[2]]
            concat(lines.sku, lines.qty) FROM v LIMIT 2                        | [[[A1, B9]], [[A3, A4, 100]]]
            __key FROM v WHERE concat(lines.sku, lines.qty) IN ('A9', 'A4')    | [[b]]
            DISTINCT lines.sku, lines.qty FROM v WHERE price = 10              | [[A, 1], [B, 9]]
            n, sum(n), count(n), count(*) FROM v WHERE price = 10 GROUP BY n   | [[1, 2, 2, 1], [9, 9, 1, 1]]
            """)
    void aValueStaysWithTheOthersOfItsObject(String sql, String rows) {
        assertThat(orders.sql("SELECT " + sql).rows()).hasToString(rows);
    }

    @Test
    void oneLongArrayIsSummedAndArraysThatMultiplyAreRefused() {
        List<?> objects = Collections.nCopies(20_000, Map.of("x", 1));
        Sample large = new Sample(Field.number("a.x"), Field.number("b.x"))
                .with("k", Json.of(Map.of("a", objects, "b", objects)));

        assertThat(large.sql("SELECT sum(a.x), sum(b.x) FROM v GROUP BY a.x").rows())
                .hasToString("[[20000, 20000]]");
        assertThat(large.sql("SELECT sum(a.x * 2), sum(b.x * 3), sum(b.x) FROM v GROUP BY a.x")
                        .rows())
                .hasToString("[[40000, 60000, 20000]]");
        Sample.assertRefused(() -> large.sql("SELECT sum(a.x), sum(b.x) FROM v GROUP BY a.x, b.x"), "combine");
    }
}
