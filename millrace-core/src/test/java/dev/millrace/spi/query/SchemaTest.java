package dev.millrace.spi.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.plan.Sample;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaTest {
    @ParameterizedTest
    @ValueSource(strings = {"", "__key", "a..b", ".a", "a.", "a\nb", "taken"})
    void aBadOrRepeatedNameIsRefused(String name) {

        assertThatThrownBy(() -> new Schema(List.of(Field.number("taken"), Field.keyword(name))))
                .isInstanceOfSatisfying(
                        MillraceException.class, e -> assertThat(e.code()).isEqualTo(Code.INVALID_CONFIGURATION));
    }

    @ParameterizedTest
    @ValueSource(strings = {"$ref", "unit price", "größe", "_id", "a.b"})
    void anUnusualNameIsRead(String name) {
        assertThat(read(Field.keyword(name), "{'" + name + "':'x'}").values(0)).containsExactly("x");
    }

    @Test
    void anUnknownFieldIsRefusedWithTheNearest() {
        var schema = new Schema(List.of(Field.number("paid"), Field.keyword("customer")));
        Sample.assertRefused(() -> schema.field("Custmer"), "\"Custmer\"", "nearest is \"customer\"");
    }

    @Test
    void aPathReachesThroughObjectsArraysAndDottedNames() {
        String document =
                "{'a':[{'b':{'c':1}},[{'b.c':[2,[3],null]}],7,{'bc':8}],'a.b':{'c':4},'a.b.c':5,'x':{'a.b.c':9},'':{'a.b.c':9}}";
        FieldValues found = read(Field.keyword("a.b.c"), document);
        assertThat(found.values(0)).containsExactly("1", "2", "3", "4", "5");
        assertThat(found.misfits()).isEmpty();
    }

    @Test
    void anObjectIsAMisfitOfItsOwnFieldAndStillFeedsTheFieldsWithin() {
        var schema = new Schema(List.of(Field.keyword("a"), Field.number("a.b")));
        FieldValues found = schema.read(Json.parse("{\"a\":{\"b\":1}}"));
        assertThat(found.values(0)).isEmpty();
        assertThat(found.values(1)).containsExactly(BigDecimal.ONE);
        assertThat(found.misfits()).singleElement().asString().contains("\"a\" needs text");
    }

    @Test
    void valuesAreConvertedToTheFieldsType() {
        assertThat(read(Field.number("f"), "{'f':['12.50',9007199254740993,' 1e3 ']}")
                        .values(0))
                .containsExactly(new BigDecimal("12.50"), new BigDecimal("9007199254740993"), new BigDecimal("1e3"));
        assertThat(read(Field.keyword("f"), "{'f':[1.50,true,'','\\ud83d!']}").values(0))
                .containsExactly("1.50", "true", "", "\uFFFD!");
        assertThat(read(Field.bool("f"), "{'f':[true,'false','TRUE']}").values(0))
                .containsExactly(true, false, true);
        assertThat(read(Field.date("f"), "{'f':['1971-01-01','1971-01-01T01:00:00+01:00',31536000000]}")
                        .values(0))
                .hasSize(3)
                .containsOnly(Instant.parse("1971-01-01T00:00:00Z"));
    }

    @ParameterizedTest
    @EnumSource(names = {"NUMBER", "BOOLEAN", "DATE"})
    void anEmptyCellIsNoValueAndNoMisfit(Field.Type type) {
        FieldValues found = read(new Field("f", type, false), "{'f':''}");
        assertThat(found.values(0)).isEmpty();
        assertThat(found.misfits()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"'secret'", "true", "1e999999999", "1e-999999999", "1e99999999999", "0e2147483647", "{}"})
    void aMisfitIsLeftOutAndNamedWithoutItsValue(String value) {
        FieldValues found = read(Field.number("paid"), "{'paid':[1," + value + "]}");
        assertThat(found.values(0)).containsExactly(BigDecimal.ONE);
        assertThat(found.misfits())
                .singleElement()
                .asString()
                .contains("\"paid\" needs a number")
                .doesNotContain("secret");
    }

    @Test
    void aNumberMayHaveAThousandDigitsAndNoMore() {
        assertThat(read(Field.number("f"), "{'f':" + "9".repeat(1_000) + "}").values(0))
                .hasSize(1);
        assertThat(read(Field.number("f"), "{'f':" + "9".repeat(1_001) + "}").misfits())
                .hasSize(1);
        assertThat(read(Field.number("f"), "{'f':" + "9".repeat(900_000) + "}").misfits())
                .hasSize(1);
    }

    private static FieldValues read(Field field, String document) {
        return new Schema(List.of(field)).read(Json.parse(document.replace('\'', '"')));
    }
}
