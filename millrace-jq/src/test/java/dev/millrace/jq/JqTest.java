package dev.millrace.jq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.view.Fold;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JqTest {
    private static final String FORTY_DIGITS = "1234567890123456789.012345678901234567890";

    @Test
    void aFoldSeesTheEventButNotWhereOrWhenItWasRecorded() {
        assertThat(SampleEvents.fold("$event", "[1]")).isEqualTo("""
                {"stream":"order-1","version":3,"id":"e1","type":"Paid","time":"2024-03-01T10:00:00.250Z",\
                "data":[1],"metadata":{"by":"ada"}}""");
    }

    @Test
    void nullDeletesAndEmptyChangesNothing() {
        JsonNode document = Jq.fold(".").decode(Json.parse("{\"a\":1}"));
        assertThat(Jq.fold("null").apply(document, SampleEvents.withData("1"))).isNull();
        assertThat(Jq.fold("empty").apply(document, SampleEvents.withData("1"))).isSameAs(document);
        assertThat(Jq.fold("empty").apply(null, SampleEvents.withData("1"))).isNull();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"{}, {}|several results", "repeat({})|several results", "[]|an array", "false|a boolean"})
    void anythingButOneObjectFails(String program, String message) {
        assertThatThrownBy(() -> SampleEvents.fold(program, "1"))
                .isInstanceOf(MillraceException.class)
                .hasMessageContaining(message);
    }

    @Test
    void dataThatIsPassedOnKeepsEveryDigitAndCharacter() {
        String data =
                "{\"a.b\":9007199254740993,\"$c\":" + FORTY_DIGITS + ",\"d\":\"\\u0000é😀\\ud800x\",\"e\":1e999999999}";
        assertThat(SampleEvents.fold("$event.data", data))
                .isEqualTo(Json.parse(data).toString());
    }

    @Test
    void aNumberAsKeyIsItsExactDigitsAndNullIsNoKey() {
        Event event = SampleEvents.withData("[9007199254740993, " + FORTY_DIGITS + ", 1e2, null, \"a\"]");
        assertThat(Jq.keys(".data[]").apply(event)).containsExactly("9007199254740993", FORTY_DIGITS, "100", "a");
        assertThat(Jq.keys("$event.stream").apply(event))
                .isEqualTo(Jq.keys(Jq.BY_STREAM).apply(event));
        assertThat(Jq.keys("empty").apply(event)).isEmpty();
        assertThatThrownBy(() -> Jq.keys(".data").apply(event)).hasMessageContaining("add []");
    }

    @Test
    void newestGivesExactlyOneValue() {
        Event event = SampleEvents.withData("[9007199254740993, 2]");
        assertThat(Jq.rank(".data[0]").apply(event)).hasToString("9007199254740993");
        assertThatThrownBy(() -> Jq.rank(".data[]").apply(event)).hasMessageContaining("several");
        assertThatThrownBy(() -> Jq.rank("empty").apply(event)).hasMessageContaining("nothing");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ". + 1",
                ".[]",
                "{([.]): 1}",
                "tonumber",
                "fromjson",
                "fromdate",
                "path(ascii_upcase, tojson)",
                "@base64d",
                "keys"
            })
    void aFailureDoesNotQuoteTheData(String failing) {
        assertThatThrownBy(() -> SampleEvents.fold("$event.data | " + failing, "\"hush (1) hush, hush, hush\""))
                .isInstanceOf(MillraceException.class)
                .hasNoCause()
                .message()
                .doesNotContainIgnoringCase("hush");
    }

    @Test
    void aResultDoesNotDependOnWhenTheDocumentWasDecoded() {
        long seed = System.nanoTime();
        System.out.println("seed " + seed);
        var random = new Random(seed);
        Fold<JsonNode> fold = Jq.fold("""
                .texts += ["\\(.last) \\(.sum) \\(.parts | tojson)"] | .last = $event.data | .sum += $event.data
                | .parts = [$event.data / 7, $event.data * 1e3, (.sum | abs | sqrt), ("😀" | match(".").offset), [1, 2][.last]]""");
        List<String> numbers = List.of(
                "1", "1.0", "1e2", "1.50e1", "-0", "-0.0", "0e5", "1e-9", "1e30", "9223372036854775807", FORTY_DIGITS);
        JsonNode kept = null;
        JsonNode decoded = null;
        for (int i = 0; i < 200; i++) {
            Event event = SampleEvents.withData(numbers.get(random.nextInt(numbers.size())));
            kept = fold.apply(kept, event);
            decoded = fold.decode(fold.encode(fold.apply(decoded, event)));
            assertThat(fold.encode(decoded)).isEqualTo(fold.encode(kept));
            assertThat(JqValues.weight(decoded)).isEqualTo(JqValues.weight(kept));
        }
    }
}
