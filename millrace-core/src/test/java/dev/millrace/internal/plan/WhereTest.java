package dev.millrace.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.json.Json;
import dev.millrace.query.Field;
import dev.millrace.query.Operand;
import dev.millrace.query.Query;
import dev.millrace.query.TextOperand;
import dev.millrace.query.Where;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WhereTest {
    private final Sample sample = new Sample(
                    Field.keyword("the \"name\""), Field.number("not"), Field.bool("ok"), Field.date("at"))
            .with("a", Json.of(Map.of("the \"name\"", "50%_\\ Off", "not", 1, "ok", true, "at", "2024-01-01")))
            .with("b", Json.of(Map.of("the \"name\"", "50 off' OR TRUE", "not", 2, "ok", false)))
            .with("c", "{}");
    private final TextOperand name = Where.text("the \"name\"");
    private final Operand<Number> number = Where.number("not");

    @Test
    void namesAndValuesAreNeverTakenForSqlOrWildcards() {
        assertThat(keys(name.is("50 off' OR TRUE"))).isEqualTo("b");
        assertThat(keys(name.startsWith("50%"))).isEqualTo("a");
        assertThat(keys(name.contains("_\\"))).isEqualTo("a");
        assertThat(keys(name.endsWith("off"))).isEmpty();
        assertThat(keys(name.containsIgnoringCase("OFF"))).isEqualTo("a b");
        assertThat(keys(name.isIgnoringCase("50%_\\ OFF"))).isEqualTo("a");
        assertThat(name.is("secret")).asString().doesNotContain("secret");
    }

    @Test
    void eachComparisonMeansWhatItSays() {
        assertThat(Stream.of(
                                number.isNot(1),
                                number.lessThan(2),
                                number.atMost(2),
                                number.greaterThan(1),
                                number.atLeast(1.0),
                                number.between(2, 3),
                                number.in(List.of()),
                                number.notIn(List.of(2)),
                                number.isNull(),
                                number.isNotNull(),
                                Where.bool("ok").is(false),
                                Where.date("at").atLeast(Instant.EPOCH),
                                Where.key().in(Set.of("c")))
                        .map(this::keys))
                .containsExactly("b", "a", "a b", "b", "a b", "b", "", "a", "c", "a b", "b", "a", "c");
    }

    @Test
    void conditionsCombineInTheOrderOfTheCalls() {
        assertThat(keys(number.is(1).or(number.is(2)).and(Where.bool("ok").is(false))))
                .isEqualTo("b");
        assertThat(keys(Where.not(number.is(1).or(number.isNull())))).isEqualTo("b");
        assertThat(keys(Where.sql("ok OR \"not\" = ? -- why", 2).and(number.is(2))))
                .isEqualTo("b");
        assertThat(keys(Where.all(List.of()))).isEqualTo("a b c");
        assertThat(keys(Where.any(List.of()))).isEmpty();
        assertThat(keys(IntStream.range(2, 100)
                        .mapToObj(number::is)
                        .reduce(Where::or)
                        .orElseThrow()))
                .isEqualTo("b");
    }

    @Test
    void aNullIsRefusedRatherThanMatchingNothing() {
        Sample.assertRefused(() -> name.is(null), "isNull");
    }

    private String keys(Where where) {
        return sample.keys(Query.where(where));
    }
}
