package dev.millrace.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.index.Language;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.spi.query.LikePattern;
import dev.millrace.view.SearchOptions;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConditionsTest {
    private final Sample sample = new Sample(
                    Field.keyword("name"),
                    Field.number("n"),
                    Field.bool("ok"),
                    Field.date("time"),
                    Field.keyword("tags"),
                    Field.keyword("ship.to"),
                    Field.number("unit price"))
            .with("a", "{'name':'ada','n':5,'ok':true,'time':'2020-01-01','tags':['x','z'],'ship':{'to':'Oslo'}}")
            .with("b", "{'name':'o\\u0027hara','n':5.0,'ok':false,'time':'2021-06-01T12:00:00Z','tags':['y']}")
            .with("c", "{'name':'50%_\\\\','n':-1.5,'tags':[],'unit price':2}")
            .with("d", "{'name':null}");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            n = 5.00                                   | a b
            n <> 5                                     | c
            n != '5'                                   | c
            n<-1                                       | c
            n >= -1.5e0 and n < +5                     | c
            5 > n                                      | c
            -1.5 >= n                                  | c
            NOT n = 5                                  | c
            not not (n = 5)                            | a b
            n = NULL OR NOT n = NULL                   |
            n IS NULL                                  | d
            n is not null                              | a b c
            n IN (5, NULL)                             | a b
            n NOT IN (5, NULL)                         |
            n NOT IN (5, 6)                            | c
            n IN (5) AND ok OR n IS NULL               | a d
            NOT (n = 5 AND ok)                         | b c
            NOT (n = 5 OR ok)                          |
            n BETWEEN -2 AND 0 OR ok                   | a c
            n NOT BETWEEN 5 AND -5                     | a b c
            n NOT BETWEEN NULL AND 0                   | a b
            NOT ok                                     | b
            ok IS NOT TRUE                             | b c d
            ok IS FALSE                                | b
            ok = 'true'                                | a
            1 = 1 AND 2 >= 1 AND NULL IS NULL AND TRUE | a b c d
            1 <> 1.0 OR 'b' < 'a' OR FALSE OR NULL     |
            name = 'o''hara'                           | b
            name = '50%_\\'                            | c
            name LIKE '_d%'                            | a
            name LIKE 'ADA'                            |
            name NOT LIKE '%a'                         | c
            name LIKE '%\\%\\_\\\\'                    | c
            name LIKE '%!%_\\' ESCAPE '!' AND n < 0    | c
            name LIKE '%\\' ESCAPE ''                  | c
            time > '2020-01-01'                        | b
            time = TIMESTAMP '2021-06-01 14:00:00+02:00' | b
            time IN (DATE '2020-01-01', 0)             | a
            tags = 'x' AND tags = 'z'                  | a
            tags <> 'x'                                | b
            tags BETWEEN 'y' AND 'y'                   | b
            tags IS NULL                               | c d
            n + 1 = 6 AND n-1 = 2*2                    | a b
            n < "unit price"                           | c
            NOT n * 2 = 10                             | c
            n * 2 IS NULL                              | d
            n <> 5 AND 13 / (5 - n) = 2                | c
            n IN (-1.5, "unit price", 1 + 1)           | c
            n = ANY (5)                                | a b
            n IS DISTINCT FROM 5                       | c d
            name ILIKE 'A_A' OR upper(name) = 'O''HARA' | a b
            name NOT ILIKE '%A'                        | c
            upper(tags) = 'X' AND upper(tags) = 'Z'    | a
            NOT tags ILIKE 'X'                         | b
            time < now() - INTERVAL '1 year'           | a b
            time::date = '2021-06-01'                  | b
            ship.to = 'Oslo' AND "ship"."to" > 'A'     | a
            "unit price" = 2 AND `unit price` < 3      | c
            __key >= 'c' /* why */ -- because          | c d
            """)
    void aConditionMatchesWhatSqlSays(String condition, String keys) {
        assertThat(sample.where(condition)).isEqualTo(Objects.requireNonNullElse(keys, ""));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "time",
                "type",
                "key",
                "value",
                "order",
                "end",
                "from",
                "select",
                "limit",
                "count",
                "case",
                "in",
                "and",
                "date",
                "user",
                "current_date",
                "offset",
                "all",
                "$id",
                "interval",
                "left",
                "distinct",
                "when",
                "match",
                "größe"
            })
    void aKeywordServesAsAFieldsName(String name) {
        Sample named = new Sample(Field.number(name)).with("a", "{'" + name + "':1}");
        assertThat(named.where("@ = 1 AND 1 = @ AND NOT @ IN (2) AND @ IS NOT NULL".replace("@", name)))
                .isEqualTo("a");
        assertThat(named.sql("SELECT @, max(@) FROM v WHERE @ > 0 GROUP BY @ ORDER BY @ DESC".replace("@", name))
                        .rows())
                .hasToString("[[1, 1]]");
    }

    @Test
    void matchTakesTheSearchSettingsToOtherMembers() {
        SearchOptions search =
                SearchOptions.DEFAULT.withLanguage(Language.ENGLISH).withSynonyms("ada", "countess");

        assertThat(sample.run(QueryPlans.page(sample.schema(), search, Query.where("MATCH(?)", "countess oslos")))
                        .documents())
                .hasSize(1);
        assertThat(sample.where("match('countess') OR match(NULL) OR NOT match(NULL)"))
                .isEmpty();
        Sample.assertRefused(() -> sample.where("match(name, 'ada')"), "field:word");
        Sample.assertRefused(() -> sample.sql("SELECT match('ada') FROM v"), "not a value");
    }

    @Test
    void parametersAreValuesAndNeverSql() {
        assertThat(sample.where("name = ?", "x' OR '1' = '1")).isEmpty();
        assertThat(sample.where("name = ? AND name <> '?' AND n = ?", "o'hara", 5L))
                .isEqualTo("b");
        assertThat(sample.where("n = ? OR n = ?", -1.5, null)).isEqualTo("c");
        assertThat(sample.where("time IN (?, ?)", LocalDate.of(2020, 1, 1), Instant.parse("2021-06-01T12:00:00Z")))
                .isEqualTo("a b");
        assertThat(sample.where("name = ? AND ok = ?", Json.of("ada"), Json.of(true)))
                .isEqualTo("a");
        assertThat(sample.where("__key IN (?)", Set.of("a", "d"))).isEqualTo("a d");
        assertThat(sample.where("n NOT IN (?)", List.of())).isEqualTo("a b c d");
    }

    @Test
    void parametersThatDoNotFitAreRefused() {
        Sample.assertRefused(() -> sample.where("n = ? OR n = ?", 1), "marks is 2", "parameters is 1");
        Sample.assertRefused(() -> sample.where(" ", 1), "marks is 0");
        Sample.assertRefused(() -> sample.where("n = ?", Map.of()), "parameter 1");
        Sample.assertRefused(() -> sample.where("name = ?", List.of("a")), "\"name\" needs");
        Sample.assertRefused(() -> sample.where("n = ?", Double.NaN), "\"n\" needs a number");
        Sample.assertRefused(() -> sample.where("n = ?", new BigDecimal("1e999999999")), "\"n\" needs a number");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            nme = 'x'                  | nearest is "name"
            name = "ada"               | single quotes
            n = 'many'                 | "n" needs a number
            n = 1e999999999            | too long
            name IN (SELECT 1)         | "SELECT"
            n = (SELECT n FROM v)      | "SELECT"
            count(*) > 1               | "count"
            n                          | a comparison
            lower(n) = 'a'             | "lower" at character 1 needs a string
            lowr(name) = 'a'           | nearest is lower
            n > name                   | different types
            1 / (n - 5) > 0            | division by zero
            n LIKE '5'                 | keyword or text
            name LIKE 'a\\'            | escape
            name LIKE 'a' ESCAPE 'ab'  | ESCAPE
            name = 'ada                | never closed
            (n = 1                     | too soon
            n = 1)                     | ")"
            n = 1 AND                  | too soon
            n = 1 ORDER BY n           | "ORDER"
            n = 1; DROP TABLE v        | second statement
            1 = 'a'                    | different types
            """)
    void whatIsWrongOrUnsupportedIsRefusedByName(String condition, String mention) {
        Sample.assertRefused(() -> sample.where(condition), mention);
    }

    @Test
    void hugeOrDeepConditionsAreRefusedAndThoseAtTheLimitsAreAnswered() {
        assertThat(sample.where("(".repeat(32) + "n < 0" + " OR ok)".repeat(32)))
                .isEqualTo("a c");
        assertThat(sample.where("n = 1 OR ".repeat(499) + "ok")).isEqualTo("a");
        assertThat(sample.where("NOT ".repeat(1_999) + "ok")).isEqualTo("b");
        assertThat(sample.where("n IN (" + "1,".repeat(9_999) + "5)")).isEqualTo("a b");
        Sample.assertRefused(() -> sample.where("(".repeat(33) + "ok" + ")".repeat(33)), "nested");
        Sample.assertRefused(() -> sample.where("(".repeat(90_000)), "nested");
        Sample.assertRefused(() -> sample.where("NOT ".repeat(20_000) + "ok"), "2,000 words");
        Sample.assertRefused(() -> sample.where("n IN (" + "1,".repeat(10_000) + "5)"), "10,000 values");
        Sample.assertRefused(() -> sample.where("name = '" + "x".repeat(100_000) + "'"), "100,000 characters");
        Sample.assertRefused(() -> sample.where("name LIKE ?", "%".repeat(1_001)), "1,000 characters");
    }

    @Test
    void likeAgreesWithARegularExpression() {
        Random random = Sample.seeded();
        List<String> pieces = List.of("a", "😀", "\n", "%", "_");
        for (int i = 0; i < 5_000; i++) {
            String text =
                    random.ints(random.nextInt(6), 0, 3).mapToObj(pieces::get).collect(Collectors.joining());
            String pattern =
                    random.ints(random.nextInt(6), 0, 5).mapToObj(pieces::get).collect(Collectors.joining());
            assertThat(new LikePattern(pattern, "").matches(text, characters -> {}))
                    .as("%s LIKE %s", text, pattern)
                    .isEqualTo(text.matches("(?s)" + pattern.replace("_", ".").replace("%", ".*")));
        }
    }

    @Test
    void likeFinishesOnAPatternThatDefeatsBacktracking() {
        assertThat(new LikePattern("%a".repeat(200) + "b", "").matches("a".repeat(50_000), characters -> {}))
                .isFalse();
    }
}
