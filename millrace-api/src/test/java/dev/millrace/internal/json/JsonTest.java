package dev.millrace.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.JsonParser;
import dev.millrace.failure.Code;
import dev.millrace.json.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
    record Order(String customer, BigDecimal total, Json extra) {}

    @ParameterizedTest
    @ValueSource(
            strings = {
                "9007199254740993",
                "1.10",
                "-0",
                "-0.0",
                "1E+2",
                "1e99999999999",
                "0.1234567890123456789012345678901234567890",
                "\"\\u0000\"",
                "\"\uD83D\uDE00\"",
                "{\"\uD83D\uDE00\":1}",
                "{\"b\":1,\"a\":2}",
                "{\"a\":1,\"a\":2}"
            })
    void textIsKeptAsItWasSpelled(String text) {
        assertThat(Json.parse(text)).hasToString(text).isEqualTo(Json.parse(text.getBytes(UTF_8)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\\uD800", "\\uD800x", "\\uDC00\\uD800", "\\uD800\\uD800\\uDC00", "x\\uDFFF", "\\uD800\\n"})
    void halfASurrogatePairIsKeptInAValueAndRefusedInAName(String escaped) {
        String text = Json.parse('"' + escaped + '"').as(String.class);

        assertThat(text).isEqualTo(unescape(escaped));
        assertThat(Json.of(text).as(String.class)).isEqualTo(text);
        assertInvalid(() -> Json.parse("{\"" + escaped + "\":1}"));
        assertInvalid(() -> Json.of(Map.of(text, 1)));
    }

    @Test
    void aLongTextKeepsItsPairsAcrossTheWritersBuffers() {
        for (String lead : List.of("", "x")) {
            String text = lead + "\uD83D\uDE00".repeat(10_000);

            assertThat(Json.of(text).as(String.class)).isEqualTo(text);
            assertThat(Json.parse(Json.of(text).bytes())).isEqualTo(Json.of(text));
        }
    }

    @Test
    void whiteSpaceIsDropped() {
        assertThat(Json.parse(" { \"a b\" : [ 1 , null ] }\r\n")).hasToString("{\"a b\":[1,null]}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", " ", "{", "[1,]", "01", "1 2", "{}x", "NaN", "'secret'", "{\"secret\"}", "\"\t\"", "\"\\x\""
            })
    void whatIsNotOneValueIsRefusedWithoutBeingQuoted(String text) {
        assertInvalid(() -> Json.parse(text));
        assertInvalid(() -> Json.parse(text.getBytes(UTF_8)));
    }

    @Test
    void bytesThatAreNotUtf8AreRefused() {
        assertInvalid(() -> Json.parse(new byte[] {'"', (byte) 0xE9, '"'}));
    }

    @Test
    void nestingStopsAtAHundred() {
        Object deepest = Json.parse("[".repeat(100) + "]".repeat(100)).as(List.class);

        assertThat(Json.of(deepest).size()).isEqualTo(200);
        assertInvalid(() -> Json.parse("[".repeat(101) + "]".repeat(101)));
        assertInvalid(() -> Json.of(List.of(deepest)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"a":1,"b":[2]}  | {"b":[2.0],"a":1e0} | true
            "\\u00e9"        | "\u00e9"            | true
            9007199254740993 | 9007199254740992    | false
            [1,2]            | [2,1]               | false
            1                | "1"                 | false
            {"a":null}       | {}                  | false
            1e99999999999    | 2e99999999999       | false
            """)
    void sameValueIgnoresOnlyOrderOfMembersAndSpelling(String left, String right, boolean isSame) {
        assertThat(Json.parse(left).sameValue(Json.parse(right))).isEqualTo(isSame);
    }

    @Test
    void recordsGoThereAndBackExactly() {
        var order = new Order("ada", new BigDecimal("0.10"), Json.parse("[1.50]"));

        assertThat(Json.of(order)).hasToString("{\"customer\":\"ada\",\"total\":0.10,\"extra\":[1.50]}");
        assertThat(Json.of(order).as(Order.class)).isEqualTo(order);
    }

    @Test
    void aValueThatDoesNotFitNamesTheMemberAndNotItsContent() {
        assertThatThrownBy(() -> Json.parse("{\"total\":\"secret\"}").as(Order.class))
                .hasMessageContaining("Order at .total");
        assertInvalid(() -> Json.parse("{\"total\":\"secret\"}").as(Order.class));
        assertInvalid(() -> Json.parse("1.5").as(Integer.class));
    }

    private static String unescape(String escaped) {
        return Pattern.compile("\\\\u(\\w{4})")
                .matcher(escaped.replace("\\n", "\n"))
                .replaceAll(match -> String.valueOf((char) HexFormat.fromHexDigits(match.group(1))));
    }

    private static void assertInvalid(Runnable call) {
        assertThatThrownBy(call::run)
                .hasFieldOrPropertyWithValue("code", Code.INVALID_INPUT)
                .hasMessageNotContaining("secret");
    }

    @ParameterizedTest
    @ValueSource(ints = {10_000, 500_000})
    void aLongNameIsNotKeptOnceItHasBeenRead(int length) {
        String text = "{\"" + "n".repeat(length) + "\":1}";

        List<WeakReference<String>> names = List.of(
                firstName(() -> JsonCodec.parser(text)),
                firstName(() -> JsonCodec.parser(text.getBytes(UTF_8))),
                firstName(() -> JsonCodec.parser(new ByteArrayInputStream(text.getBytes(UTF_8)))));

        await().until(() -> {
            System.gc();
            return names.stream().allMatch(name -> name.get() == null);
        });
    }

    private static WeakReference<String> firstName(JsonCodec.ParserSource source) {
        try (JsonParser parser = source.open()) {
            parser.nextToken();
            return new WeakReference<>(parser.nextFieldName());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
