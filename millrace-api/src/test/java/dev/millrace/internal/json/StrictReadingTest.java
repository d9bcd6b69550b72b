package dev.millrace.internal.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StrictReadingTest {
    record Paid(long amountCents, String currency) {}

    record Batch(List<Paid> payments, List<String> tags, String note) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
    sealed interface Method {}

    record Card(int digits, String holder) implements Method {}

    static final class Counter {
        public int count;
        public int step = 1;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"amount": 19.90}                      | lacks amountCents, currency and has amount
            {"amountCents": 1, "unit": "19.90"}    | lacks currency and has unit
            {"unit": {"currency": "19.90"}, "amountCents": 1} | lacks currency and has unit
            {"currency": "19.90"}                  | no value for amountCents
            {"amountCents": null, "currency": "E"} | no value for amountCents
            {"amountCents": "", "currency": "E"}   | no value for amountCents
            {}                                     | no value for amountCents
            """)
    void nothingIsReadAsZeroAndNoValueIsQuoted(String json, String fault) {
        assertThatThrownBy(() -> read(json, Paid.class))
                .isInstanceOf(MillraceException.class)
                .hasMessageContainingAll("Paid", fault)
                .hasMessageNotContaining("19.9");
    }

    @Test
    void addingANullableComponentOrRemovingOneIsFine() {
        assertThat(read("{'amountCents': 5}", Paid.class)).isEqualTo(new Paid(5, null));
        assertThat(read("{'old': [{}], 'amountCents': 5, 'currency': 'E', 'older': {}}", Paid.class))
                .isEqualTo(new Paid(5, "E"));
    }

    @Test
    void eachNestedObjectIsJudgedByItself() {
        assertThat(read("{'tags': ['a'], 'payments': [{'amountCents': 1, 'currency': 'E', 'x': 1}]}", Batch.class))
                .isEqualTo(new Batch(List.of(new Paid(1, "E")), List.of("a"), null));
        assertThatThrownBy(() -> read("{'payments': [{'amountCents': 1}, {'cents': 1}]}", Batch.class))
                .hasMessageContainingAll(".payments[1]", "has cents");
    }

    @Test
    void aSubtypeIsJudgedWhereverItsTypeIdStands() {
        for (String json : List.of("{'@type': 'Card', 'digits': 4}", "{'digits': 4, '@type': 'Card'}")) {
            assertThat(read(json, Method.class)).isEqualTo(new Card(4, null));
            assertThatThrownBy(() -> read(json.replace("digits", "number"), Method.class))
                    .hasMessageContaining("has number");
        }
        assertThatThrownBy(() -> read("{'@type': 'Card'}", Method.class)).hasMessageContaining("no value for digits");
    }

    @JsonIgnoreProperties("dropped")
    record Explained(
            @JsonAlias("old") long renamed,
            @JsonIgnore int cached,

            @JsonInclude(JsonInclude.Include.NON_DEFAULT) int rare,

            String added) {
        public boolean isDerived() {
            return true;
        }
    }

    @Test
    void whatTheClassExplainsIsNotMissingOrUnknown() {
        assertThat(read("{'old': 1, 'dropped': 2, 'derived': true}", Explained.class))
                .isEqualTo(new Explained(1, 0, 0, null));
    }

    static final class Flat {
        public String added;

        @JsonUnwrapped
        public Counter counter;
    }

    @Test
    void unwrappedPropertiesAreKnown() {
        assertThat(read("{'count': 3, 'step': 2}", Flat.class).counter.count).isEqualTo(3);
    }

    @Test
    void aBeansInitializerIsItsDefault() {
        assertThat(read("{'count': 3}", Counter.class).step).isOne();
        assertThatThrownBy(() -> read("{'step': 3}", Counter.class)).hasMessageContaining("no value for count");
    }

    @Test
    void theEnginesOwnReadingStaysLenient() {
        assertThat(Json.parse("{\"later\": 1}").as(Paid.class)).isEqualTo(new Paid(0, null));
    }

    private static <T> T read(String json, Class<T> type) {
        return Mapping.DEFAULT.read(Json.parse(json.replace('\'', '"')), type);
    }
}
