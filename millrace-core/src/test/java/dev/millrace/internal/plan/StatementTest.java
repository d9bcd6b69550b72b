package dev.millrace.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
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
            SELECT "piad" FROM v LIMIT 1                                   | [[null]]
            SELECT v.who FROM v WHERE (paid) > 1                           | [[bob]]
            SELECT __key AS paid FROM v ORDER BY paid DESC LIMIT 1         | [[e]]
            SELECT __key AS paid FROM v ORDER BY (paid) DESC LIMIT 2       | [[e], [c]]
            SELECT who, paid FROM v WHERE paid > 1 GROUP BY (who, 2)       | [[bob, 9007199254740993]]
            SELECT who FROM v ORDER BY who NULLS FIRST LIMIT 2 OFFSET 0    | [[null], [ada]]
            SELECT __key FROM v OFFSET 1 ROW FETCH FIRST 2 ROWS ONLY       | [[b], [c]]
            SELECT __key FROM v LIMIT ALL OFFSET 4                         | [[e]]
            SELECT __key FROM v LIMIT 1 OFFSET 1e30                        | []
            SELECT DISTINCT who FROM v ORDER BY 1 DESC NULLS LAST          | [[cy], [bob], [ada], [null]]
            SELECT DISTINCT upper(tags) FROM v                             | [[X], [Y], [null]]
            SELECT DISTINCT count(*) FROM v GROUP BY who LIMIT 2           | [[1], [2]]
            SELECT count(DISTINCT paid), count(DISTINCT tags) FROM v       | [[3, 2]]
            SELECT count(*) FILTER (WHERE tags = 'x'), count(*) / 2 FROM v | [[2, 2]]
            SELECT who, count(*) n FROM v GROUP BY who HAVING n > 1        | [[ada, 2]]
            SELECT 1 FROM v HAVING sum(paid) < 0                           | []
            SELECT who, count(tags) FROM v GROUP BY __key LIMIT 2          | [[ada, 3], [ada, 1]]
            SELECT concat(who, tags), paid * 2 FROM v LIMIT 2              | [[[adax, aday, adax], 0.2], [adax, 0.40]]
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
    void anExpressionsColumnIsNamedAsItIsWritten() {
        assertThat(sample.sql("SELECT v.city, paid * 2, upper(who) FROM v").columns())
                .containsExactly("city", "paid * 2", "upper(who)");
    }

    @Test
    void anyPropertyCanBeSelected() {
        Sample one = new Sample()
                .with(
                        "k",
                        "{'s':'é\\n','n':1.50,'b':false,'z':null,'o':{'p':[1e2],'q':7},'a':[{'x':1},{},{'x':'y'}],'c.d':2,'huge':1e9999}");

        assertThat(one.sql("SELECT s, n, b, z, missing, o, o.p, v.o.q, a.x, c.d, huge FROM v")
                        .rows()
                        .get(0))
                .containsExactly(
                        "é\n",
                        new BigDecimal("1.50"),
                        false,
                        null,
                        null,
                        Json.parse("{\"p\":[1e2],\"q\":7}"),
                        Json.parse("[1e2]"),
                        new BigDecimal(7),
                        Json.parse("[1,\"y\"]"),
                        new BigDecimal(2),
                        Json.parse("1e9999"));
        assertThat(one.sql("SELECT DISTINCT s FROM v").rows()).containsExactly(List.of("é\n"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        SELECT paid count(*) FROM v                  | near "count" at character 13; put a comma before it
        SELECT count(*) n sum(paid) FROM v           | near "sum" at character 19; put a comma before it
        SELECT who, FROM v                           | near "FROM" at character 13; put a field or a value there
        SELECT who FORM v                            | near "FORM" at character 12; write FROM
        SELECT who FROM v WHRE paid = 1              | near "WHRE" at character 19; put JOIN, WHERE
        SELECT who FROM v o WHRE paid = 1            | near "WHRE" at character 21
        SELECT who FROM v WHERE paid = AND who = 'a' | near "AND" at character 32; put a field or a value there
        SELECT who FROM v WHERE paid = 1 who = 'a'   | near "who" at character 34; put AND, OR, GROUP BY
        SELECT who FROM v WHERE ORDER BY who         | near "ORDER" at character 25
        SELECT who FROM v WHERE paid == 1            | near "=" at character 31
        SELECT who FROM v ORDER who                  | near "who" at character 25; put BY there
        SELECT round(paid 2) FROM v                  | near the number at character 19; put a comma or ")" there
        SELECT CASE WHEN paid > 1 THEN 1 FROM v      | near "FROM" at character 34; put END there
        SELECT who FROM v JOIN w WHERE TRUE          | near "WHERE" at character 26; put ON there
        SELECT who FROM v WHERE (paid = 1            | ends too soon; add ")"
        """)
    void aSyntaxErrorPointsAtTheMistake(String sql, String mention) {
        Sample.assertRefused(() -> sample.sql(sql), mention);
    }

    @Test
    void aMistakeOnALaterLineIsPlacedWithinIt() {
        Sample.assertRefused(() -> sample.sql("SELECT who\n  count(*)\nFROM v"), "at line 2, character 3");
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
            SELECT * FROM v, w                                   | JOIN
            SELECT * FROM v UNION SELECT * FROM v                | "UNION"
            SELECT TOP 1 who FROM v                              | "TOP"
            SELECT count(*) OVER () FROM v                       | "OVER"
            SELECT max(who ORDER BY paid) FROM v                 | "ORDER"
            SELECT who FROM v GROUP BY ROLLUP(who)               | "ROLLUP"
            SELECT who FROM v GROUP BY who DESC                  | "DESC"
            SELECT who FROM v LIMIT 1, 1                         | OFFSET
            SELECT who FROM v LIMIT 1 ORDER BY who               | "ORDER"
            SELECT who FROM v LIMIT 1 LIMIT 2                    | "LIMIT"
            SELECT who FROM v LIMIT -1                           | LIMIT is not a whole number
            SELECT who FROM v ORDER BY 2                         | give 1 to 1
            SELECT who                                           | FROM
            SELECT whom FROM v ORDER BY 1                        | nearest is "who"
            SELECT upper(whom) FROM v                            | nearest is "who"
            SELECT whom, count(*) FROM v GROUP BY whom           | nearest is "who"
            SELECT * FROM v RIGHT JOIN w ON TRUE                 | "RIGHT"
            SELECT DISTINCT ON (who) who FROM v                  | DISTINCT ON
            SELECT DISTINCT who FROM v ORDER BY paid             | select "paid"
            SELECT who FROM v OFFSET -1                          | OFFSET is not a whole number
            SELECT who FROM v LIMIT paid                         | LIMIT is not a whole number
            SELECT sum(max(paid)) FROM v                         | not within another
            SELECT who FROM v GROUP BY lower(who)                | add it to GROUP BY
            SELECT who FROM v GROUP BY who HAVING paid > 1       | add it to GROUP BY
            SELECT who FROM v GROUP BY who HAVING count(*)       | needs a boolean
            SELECT WHO FROM v                                    | write "who"
            SELECT piad FROM v                                   | double quotes
            SELECT v.who FROM v w                                | write "who"
            SELECT localtimestamp FROM v                         | now()
            SELECT paid ISNULL FROM v                            | "ISNULL"
            SELECT 1_000 FROM v                                  | digits alone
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
                                + " GROUP BY who HAVING CASE WHEN round ( max ( paid ) / 3 , 1 ) :: int - count ( DISTINCT tags ) < 9"
                                + " THEN lower ( who ) || 'b' ILIKE 'A%' ELSE now ( ) > DATE '2020-01-01' + INTERVAL '1day' END"
                                + " ORDER BY 2 DESC NULLS LAST , w LIMIT 5 OFFSET 0")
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
