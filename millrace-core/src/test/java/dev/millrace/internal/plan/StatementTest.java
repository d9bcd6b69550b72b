package dev.millrace.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementTest {
    private final Sample sample = new Sample(Field.keyword("who"), Field.number("paid"), Field.keyword("tags"))
            .with("a", "{'who':'ada','paid':0.1,'tags':['x','y','x']}")
            .with("b", "{'who':'ada','paid':0.20,'tags':'x'}")
            .with("c", "{'who':'bob','paid':9007199254740993}")
            .with("d", "{'paid':0.2}")
            .with("e", "{'who':'cy'}");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT * FROM v LIMIT 2                                        | [[a, ada, 0.1, [x, y, x]], [b, ada, 0.20, x]]
            select __key from v order by who desc, paid desc;              | [[d], [e], [c], [b], [a]]
            SELECT o.who FROM v o WHERE o.paid > 1                         | [[bob]]
            SELECT v.who FROM v WHERE (paid) > 1                           | [[bob]]
            SELECT __key AS paid FROM v ORDER BY paid DESC LIMIT 1         | [[e]]
            SELECT __key AS paid FROM v ORDER BY (paid) DESC LIMIT 2       | [[e], [c]]
            SELECT who, paid FROM v WHERE paid > 1 GROUP BY (who, 2)       | [[bob, 9007199254740993]]
            SELECT who FROM v LIMIT 0                                      | []
            SELECT count(*), count(1), count(who), count(tags) FROM v      | [[5, 5, 4, 4]]
            SELECT sum(paid), avg(paid) FROM v WHERE who = 'ada'           | [[0.30, 0.15]]
            SELECT sum(paid), min(who), max(who) FROM v LIMIT 1e9          | [[9007199254740993.50, ada, cy]]
            SELECT max(paid), avg(paid) FROM v WHERE paid < 1              | [[0.2, 0.1666666666666666666666666666666667]]
            SELECT count(*), sum(paid), avg(paid) FROM v WHERE FALSE       | [[0, null, null]]
            SELECT who, count(*) FROM v WHERE FALSE GROUP BY who           | []
            SELECT who FROM v GROUP BY who                                 | [[ada], [bob], [cy], [null]]
            SELECT paid, count(*) n FROM v GROUP BY 1 ORDER BY n DESC LIMIT 1 | [[0.2, 2]]
            SELECT who w FROM v GROUP BY w ORDER BY sum(paid) DESC         | [[cy], [bob], [ada], [null]]
            SELECT tags, who, count(*) FROM v WHERE who < 'c' GROUP BY tags, who ORDER BY 3, 1 | [[y, ada, 1], [null, bob, 1], [x, ada, 2]]
            """)
    void aStatementGivesItsRows(String sql, String rows) {
        assertThat(sample.sql(sql).rows()).hasToString(rows);
    }

    @Test
    void columnsAreNamedByAliasOrByWhatTheyHold() {
        assertThat(sample.sql("SELECT * FROM v").columns()).containsExactly("__key", "who", "paid", "tags");
        assertThat(sample.sql(
                                "SELECT who, COUNT(*), Sum(paid), min(paid) AS \"the least\", max(paid) top_1 FROM v GROUP BY who")
                        .columns())
                .containsExactly("who", "count(*)", "sum(paid)", "the least", "top_1");
    }

    @Test
    void parametersAreTakenInTheOrderOfTheirMarks() {
        assertThat(sample.sql("SELECT __key FROM v WHERE who IN (?, 'cy') OR paid > ? LIMIT ?", "ada", 1, 3)
                        .rows())
                .hasToString("[[a], [b], [c]]");
    }

    @ParameterizedTest
    @CsvSource({"by-employee-2, by-employee-2", "\"by-case\" AS c, by-case", "Order--comment, Order", "values, values"})
    void theSourceIsNamedAsItIsWritten(String from, String source) {
        assertThat(Statement.parse("SELECT * FROM " + from, List.of()).source()).isEqualTo(source);
    }

    @Test
    void explainSaysWhetherAndWhichIndexIsUsed() {
        Statement statement = Statement.parse(
                "explain SELECT who FROM v WHERE who = 'a' GROUP BY who ORDER BY count(*) DESC LIMIT 3", List.of());
        assertThat(statement.isExplain()).isTrue();
        assertThat(statement
                        .explain(sample.schema(), Statement.accessInGrid("v", List.of("who")))
                        .rows())
                .hasToString(
                        "[[index lookup in v on who], [filter by WHERE], [group by who], [order by count(*) desc, who], [limit 3]]");
        assertThat(statement
                        .explain(sample.schema(), Statement.accessInGrid("v", List.of()))
                        .rows()
                        .get(0))
                .containsExactly("full scan of v");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            DELETE FROM v                                        | "DELETE"
            CREATE MAPPING m TYPE File                           | "CREATE"
            WITH w AS (SELECT who FROM v) SELECT * FROM w        | "WITH"
            EXPLAIN ANALYZE SELECT * FROM v                      | "ANALYZE"
            SELECT * FROM v; SELECT * FROM v                     | second statement
            SELECT * FROM TABLE(CSV_FILE('notes'))               | "TABLE"
            SELECT * FROM (SELECT * FROM v) w                    | "SELECT"
            SELECT * INTO w FROM v                               | "INTO"
            SELECT * FROM v FOR UPDATE                           | "FOR"
            SELECT * FROM v JOIN w ON v.a = w.a                  | "JOIN"
            SELECT * FROM v x LEFT JOIN w ON TRUE                | "JOIN"
            SELECT * FROM v, w                                   | JOIN
            SELECT * FROM v UNION SELECT * FROM v                | "UNION"
            SELECT DISTINCT who FROM v                           | "DISTINCT"
            SELECT count(DISTINCT who) FROM v                    | "DISTINCT"
            SELECT TOP 1 who FROM v                              | "TOP"
            SELECT count(*) OVER () FROM v                       | "OVER"
            SELECT count(*) FILTER (WHERE paid > 1) FROM v       | "FILTER"
            SELECT max(who ORDER BY paid) FROM v                 | "ORDER"
            SELECT who FROM v GROUP BY who HAVING count(*) > 1   | "HAVING"
            SELECT who FROM v GROUP BY ROLLUP(who)               | "ROLLUP"
            SELECT who FROM v GROUP BY who DESC                  | "DESC"
            SELECT who FROM v ORDER BY who NULLS FIRST           | "NULLS"
            SELECT who FROM v LIMIT 1 OFFSET 1                   | "OFFSET"
            SELECT who FROM v LIMIT 1, 1                         | OFFSET
            SELECT who FROM v LIMIT 1 ORDER BY who               | "ORDER"
            SELECT who FROM v LIMIT 1 LIMIT 2                    | "LIMIT"
            SELECT who FROM v LIMIT -1                           | LIMIT is not a whole number
            SELECT who FROM v ORDER BY 2                         | give 1 to 1
            SELECT paid * 2 FROM v                               | "*"
            SELECT 1 FROM v                                      | a field or an aggregate
            SELECT who                                           | FROM
            SELECT whom FROM v                                   | nearest is "who"
            SELECT sum(who) FROM v                               | needs a number field
            SELECT sum(*) FROM v                                 | a field
            SELECT who, count(*) FROM v                          | add it to GROUP BY
            SELECT who FROM v GROUP BY who ORDER BY paid         | "paid"
            SELECT count(*) FROM v GROUP BY 1                    | aggregate
            """)
    void whatIsWrongOrUnsupportedIsRefusedByName(String sql, String mention) {
        Sample.assertRefused(() -> sample.sql(sql), mention);
    }

    @Test
    void overAHundredThousandRowsOrGroupsIsAnErrorAndNeverACut() {
        var many = new Sample();
        IntStream.rangeClosed(0, 100_000).forEach(i -> many.with("k" + i, Json.EMPTY_OBJECT));
        assertThat(many.sql("SELECT __key FROM v WHERE __key <> 'k0'").rows()).hasSize(100_000);
        assertThat(many.sql("SELECT __key FROM v ORDER BY 1 DESC LIMIT 1").rows())
                .hasToString("[[k99999]]");
        Sample.assertRefused(() -> many.sql("SELECT __key FROM v LIMIT 200000"), "100,000 rows");
        Sample.assertRefused(() -> many.sql("SELECT count(*) FROM v GROUP BY __key"), "100,000 groups");
    }

    @Test
    void groupingByArraysStopsAtTheLimit() {
        int[] values = IntStream.range(0, 1_000).toArray();
        Sample arrays = new Sample(Field.number("a"), Field.number("b"), Field.number("c"), Field.number("d"))
                .with("k", Json.of(Map.of("a", values, "b", values, "c", values, "d", values)));
        Sample.assertRefused(() -> arrays.sql("SELECT count(*) FROM v GROUP BY a, b, c, d"), "100,000 groups");
    }

    @Test
    void aMangledStatementIsAnsweredOrRefusedAndStartsNoThread() {
        Random random = Sample.seeded();
        List<String> words =
                List.of(("SELECT who AS w , count ( * ) , sum ( paid ) FROM v x WHERE NOT ( paid BETWEEN 1 AND 2"
                                + " OR who IN ( 'a' , 7 ) ) AND who NOT LIKE 'a%' ESCAPE '!' AND paid IS NOT NULL AND TRUE = TRUE"
                                + " GROUP BY who ORDER BY 2 DESC , w LIMIT 5")
                        .split(" "));
        var threads = ManagementFactory.getThreadMXBean();
        assertThat(sample.sql(String.join(" ", words)).rows()).hasSize(1);
        long started = threads.getTotalStartedThreadCount();
        for (int i = 0; i < 2_000; i++) {
            var mangled = new ArrayList<>(words);
            for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
                int at = random.nextInt(mangled.size());
                mangled.subList(at, Math.min(at + random.nextInt(3), mangled.size()))
                        .clear();
                int from = random.nextInt(words.size() - 2);
                mangled.addAll(at, words.subList(from, from + random.nextInt(3)));
            }
            String sql = String.join(" ", mangled);
            assertThat(catchThrowable(() -> sample.sql(sql)))
                    .as(sql)
                    .satisfiesAnyOf(
                            thrown -> assertThat(thrown).isNull(),
                            thrown -> assertThat(thrown).isInstanceOf(MillraceException.class));
        }
        // The test runner may start a few of its own.
        assertThat(threads.getTotalStartedThreadCount() - started).isLessThan(20);
    }
}
