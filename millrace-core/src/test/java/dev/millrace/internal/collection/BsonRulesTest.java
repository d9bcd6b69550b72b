package dev.millrace.internal.collection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BsonRulesTest {
    static Stream<String> whatBsonHoldsExactly() {
        return Stream.of(
                "{}",
                "{\"a\":{\"_id\":1,\"_millrace\":2},\"$b.c\":\"\\u0000\",\"\":\"\\ud83d\\ude00\"}",
                "{\"a\":{\"a\":1},\"b\":[{\"a\":1},{\"a\":1}]}",
                "{\"n\":[9007199254740993,-0,1e6111,1e-6176," + "9".repeat(34) + ",0.000" + "9".repeat(34) + "]}");
    }

    static Stream<String> whatBsonCannotHold() {
        return Stream.of(
                "[]",
                "null",
                "\"secret\"",
                "{\"_id\":\"secret\"}",
                "{\"_millrace\":{}}",
                "{\"a\":{\"secret\\u0000\":1}}",
                "{\"a\":[{\"secret\":1,\"secret\":2}]}",
                "{\"a\":\"secret\\ud800\"}",
                "{\"n\":" + "9".repeat(35) + "}",
                "{\"n\":0." + "1".repeat(40) + "}",
                "{\"n\":1e6112}",
                "{\"n\":1e-6177}",
                "{\"n\":1e99999999999}",
                "{\"n\":" + "7".repeat(1_000_000) + "}",
                "{\"n\":[" + "0,".repeat(1_000_000) + "0]}");
    }

    @ParameterizedTest
    @MethodSource("whatBsonHoldsExactly")
    void whatBsonHoldsExactlyIsTaken(String document) {
        assertThat(BsonRules.check(Json.parse(document))).isEqualTo(Json.parse(document));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("whatBsonCannotHold")
    void whatBsonCannotHoldIsRefusedWithoutBeingQuoted(String document) {
        Json json = Json.parse(document);

        assertThatThrownBy(() -> BsonRules.check(json))
                .isInstanceOfSatisfying(
                        MillraceException.class, e -> assertThat(e.code()).isEqualTo(Code.INVALID_INPUT))
                .hasMessageNotContaining("secret");
    }
}
