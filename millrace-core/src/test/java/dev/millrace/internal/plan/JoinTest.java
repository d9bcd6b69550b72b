package dev.millrace.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Field;
import dev.millrace.query.Rows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JoinTest {
    private final Map<String, Sample> sources = new HashMap<>(Map.of(
            "orders",
                    new Sample(
                                    Field.keyword("who"),
                                    Field.number("paid"),
                                    Field.number("lines.sku"),
                                    Field.number("lines.qty"))
                            .with(
                                    "a",
                                    "{'who':'ada','paid':5,'lines':[{'sku':1,'qty':2},{'sku':2.0,'qty':3},{'qty':4}]}")
                            .with("b", "{'who':'bob','paid':7,'lines':[{'sku':1,'qty':10}]}")
                            .with("c", "{'who':'gone','paid':9,'lines':[]}")
                            .with("d", "{'paid':1}"),
            "all-people",
                    new Sample(Field.keyword("name"), Field.keyword("boss"))
                            .with("ada", "{'name':'Ada','city':'Oslo','__key':'no'}")
                            .with("bob", "{'name':'Bob','boss':'ada'}"),
            "products",
                    new Sample(Field.keyword("name"), Field.number("price"))
                            .with("1", "{'name':'pot','price':10}")
                            .with("2", "{'name':'cup','price':1}")));
    private final List<Documents<Json>> pages = new ArrayList<>();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            o.__key, name, p.city, p.__key FROM orders o JOIN all-people p ON who = p.__key            | [[a, Ada, Oslo, ada], [b, Bob, null, bob]]
            paid, name FROM orders LEFT JOIN all-people p ON p.__key = who ORDER BY paid DESC          | [[9, null], [7, Bob], [5, Ada], [1, null]]
            o.__key FROM orders o LEFT JOIN all-people p ON who = p.__key WHERE p.__key IS NULL        | [[c], [d]]
            sum(lines.qty) FROM orders JOIN all-people p ON who = p.__key WHERE lines.sku = 1          | [[12]]
            sum(lines.qty) FROM orders JOIN all-people p ON who = p.__key WHERE lines.sku <> 1         | [[3]]
            count(lines.qty) FROM orders JOIN all-people p ON who = p.__key WHERE lines.sku = 1 AND lines.qty = 3 | [[0]]
            DISTINCT lines.sku FROM orders JOIN all-people p ON who = p.__key WHERE lines.sku = 1      | [[1]]
            sum(lines.qty) FROM orders JOIN all-people p ON who = p.__key AND lines.sku = 1            | [[12]]
            name, sum(lines.qty) FROM orders LEFT JOIN all-people p ON who = p.__key AND lines.sku = 1 GROUP BY 1 | [[Ada, 2], [Bob, 10], [null, 7]]
            name, sum(lines.qty) FROM products LEFT JOIN orders o ON o.__key = 'a' AND lines.sku = price GROUP BY 1 | [[cup, 2], [pot, null]]
            name FROM orders LEFT JOIN all-people p ON who = p.__key AND paid > 5 LIMIT 2              | [[null], [Bob]]
            p.*, b.name FROM orders JOIN all-people p ON who = p.__key JOIN all-people b ON p.boss = b.__key | [[bob, Bob, ada, Ada]]
            name, p.city, sum(paid) FROM orders JOIN all-people p ON who = p.__key GROUP BY p.__key    | [[Ada, Oslo, 5], [Bob, null, 7]]
            name, sum(lines.qty * price), count(*) FROM orders JOIN products p ON lines.sku = p.__key GROUP BY 1 | [[cup, 3, 1], [pot, 120, 2]]
            lines.qty, name FROM orders o LEFT JOIN products p ON lines.sku = p.__key WHERE o.__key IN ('a', 'c') | [[2, pot], [3, cup], [4, null], [null, null]]
            name FROM orders JOIN all-people p ON who = p.__key WHERE match('BOB') AND name > 'A'      | [[Bob]]
            name FROM orders JOIN products p ON lines.sku = p.__key WHERE lines.sku <> 1               | [[cup]]
            lines.qty FROM orders JOIN products p ON lines.sku = p.__key WHERE lines.qty > 2 ORDER BY 1 DESC | [[10], [3]]
            """)
    void aJoinGivesItsRows(String sql, String rows) {
        assertThat(sql("SELECT " + sql).rows()).hasToString(rows);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            * FROM orders JOIN products p ON who = p.name                                   | write ON field = p.__key
            * FROM orders JOIN products p ON p.name = p.__key                               | not by key
            * FROM orders JOIN products p ON q.name = p.__key JOIN products q ON who = q.__key | "q.name" is not among
            __key FROM orders JOIN products p ON who = p.__key                              | "orders." or "p."
            city FROM orders JOIN products p ON who = p.__key                               | "orders." or "p."
            * FROM orders JOIN products p ON who = p.__key WHERE match('a') OR price = 1    | first source
            paid FROM orders lft JOIN products p ON who = p.__key                           | write LEFT JOIN
            paid FROM orders letf JOIN products p ON who = p.__key                          | write LEFT JOIN
            paid FROM orders OUTER JOIN products p ON who = p.__key                         | write LEFT JOIN
            p.nmae FROM orders JOIN products p ON who = p.__key                             | write "name"
            x.* FROM orders JOIN products p ON who = p.__key                                | "x.*"
            * FROM orders JOIN orders ON who = orders.__key                                 | another alias
            * FROM orders JOIN products p ON who = p.__key WHERE p.nme = 'a'                | nearest is "name"
            * FROM orders JOIN products p ON who = p.__key ORDER BY __key                   | several columns
            """)
    void aWrongJoinIsRefused(String sql, String mention) {
        Sample.assertRefused(() -> sql("SELECT " + sql), mention);
    }

    @Test
    void columnsHaveNoQualifierAndExplainNamesEachJoin() {
        String sql =
                "SELECT o.__key, o.paid, p.city FROM orders o LEFT JOIN all-people p ON who = p.__key WHERE paid > 1";

        assertThat(sql(sql).columns()).containsExactly("__key", "paid", "city");
        assertThat(sql("EXPLAIN " + sql).rows())
                .hasToString("[[scan], [filter by WHERE], [left join all-people by key], [order by __key]]");
    }

    @Test
    void aShortListReadsFewDocumentsAndAnyOtherJoinReadsAllInPages() {
        var many = new Sample(Field.number("n"), Field.number("m"));
        IntStream.range(0, 5_000).forEach(i -> many.with("" + i, "{'n':@,'m':@}".replace("@", "" + (4_999 - i))));
        sources.put("many", many);
        String from = " FROM many a JOIN many b ON a.m = b.__key ";

        assertThat(sql("SELECT b.n" + from + "ORDER BY a.n LIMIT 2 OFFSET 1").rows())
                .hasToString("[[4998], [4997]]");
        assertThat(pages.stream().mapToInt(page -> page.documents().size()).sum())
                .isLessThan(100);
        assertThat(sql("SELECT b.n" + from + "WHERE b.n < 2 ORDER BY a.n LIMIT 2")
                        .rows())
                .hasToString("[[1], [0]]");
        assertThat(sql("SELECT count(*), count(DISTINCT b.n)" + from).rows()).hasToString("[[5000, 5000]]");
    }

    @Test
    void documentsThatFillSeveralPagesAreAllJoined() {
        var large = new Sample(Field.number("n"));
        var keys = new Sample(Field.number("n"));
        String filler = "x".repeat(3 << 20);
        IntStream.range(0, 8).forEach(i -> large.with("" + i, Json.of(Map.of("n", i, "filler", filler))));
        IntStream.range(-1, 9).forEach(i -> keys.with("k" + i, "{'n':" + i + "}"));
        sources.putAll(Map.of("large", large, "keys", keys));

        assertThat(sql("SELECT count(*), sum(l.n) FROM keys k LEFT JOIN large l ON k.n = l.__key")
                        .rows())
                .hasToString("[[10, 28]]");
    }

    @Test
    void aJoinBeginsAgainWhenAViewSwitches() {
        var switches = new AtomicInteger(1);
        Rows rows = Statement.parse("SELECT count(*) FROM orders JOIN all-people p ON who = p.__key", List.of())
                .join(name -> sources.get(name).asSource(page -> {
                    if (name.equals("all-people") && switches.getAndDecrement() > 0) {
                        sources.put(name, new Sample().with("bob", "{}"));
                        throw new JoinSource.SwitchedException();
                    }
                }));

        assertThat(rows.rows()).hasToString("[[1]]");
    }

    @Test
    void theResultOfAJoinCountsAgainstTheMemoryWhilePagesComeAndGo() {
        var many = new Sample();
        IntStream.range(0, 3 * Limits.PAGE_ITEMS).forEach(i -> many.with("" + i, "{}"));
        sources.put("many", many);
        String from = " FROM many a JOIN many b ON a.__key = b.__key";

        try (var scope = ReadScope.open(new ByteBudget(10 << 20), () -> false)) {
            assertThat(sql("SELECT count(*)" + from).rows()).hasToString("[[12288]]");
            assertThat(scope.memory().used()).isLessThan(1_000);
            Sample.assertRefused(() -> sql("SELECT a.__key || '" + "x".repeat(500) + "'" + from), "more heap");
        }
    }

    private Rows sql(String sql) {
        return Statement.parse(sql, List.of()).join(name -> sources.get(name).asSource(pages::add));
    }
}
