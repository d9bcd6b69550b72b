package dev.millrace.jq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.view.Fold;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GrowthTest {
    private static final List<String> EDITS = List.of(
            ".a += [$v]",
            ".a += [$v, $v]",
            ".a[$n] = $v",
            ".a[-1] = [[$v]]",
            ".a[-1] = 0",
            ".a[$n:$n + 2] = [$v]",
            "del(.a[$n])",
            ".a[$n] = $v | .a -= [$v]",
            "(.a[$n], .a[1:2]) = [$v]",
            ".o[\"k\\($n)\"] = $v",
            ".o += {\"é\\($n)\": $v}",
            ".o *= {k1: {x: $v}}",
            "del(.o[\"k\\($n)\"])",
            ".o.k1 = 1",
            ".b = .a | .a += [$v] | .b += [$n]",
            ".p = .o | .o.x = $v | .p.y = $n",
            ".s += ($v | tojson) + \"x\"",
            ".t = \"<\" + .s + \"\"");

    /** Copying in each round would take many times the budget. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "({}; .[\"k\\($i)\"] = $i)",
                "({}; . + {\"k\\($i)\": $i})",
                "({}; .a.b[\"k\\($i)\"] += [$i]) | .a.b",
                "([]; . + [$i])",
                "([]; .[$i] = {$i})",
                "(\"\"; . + \"x\")",
                "({s: \"\"}; .s += \"x\") | .s"
            })
    void aValueGrowsInAReduceAtAFixedCostForEachRound(String loop) {
        assertThat(SampleEvents.fold("{n: (reduce range(50000) as $i " + loop + " | length)}", "null"))
                .isEqualTo("{\"n\":50000}");
    }

    @Test
    void aLargeEventIsNotParsedForEachOfItsKeys() {
        Event event = SampleEvents.withData(Json.of("x".repeat(1_000)).toString());
        for (int key = 0; key < 10; key++) {
            JqJson.read(event);
        }

        assertThat(JqJson.read(event)).isSameAs(JqJson.read(event));
    }

    @Test
    void readingALongStringIsCharged() {
        assertThatThrownBy(() ->
                        SampleEvents.fold("(\"x\" * 1e6) as $s | range(1e4) | $s + \"y\" | .[:1] | empty", "null"))
                .hasMessageContaining("ran away");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{(.): 1} | keys[0]",
                "{(.): .} | .[$s]",
                "\"\\(.)\"",
                "@base64 | @base64d",
                "@uri",
                "@html",
                "tojson | fromjson",
                ".[:70] + .[70:]",
                "\"a\" + . | ltrimstr(\"a\")",
                "try error catch .",
                "[., .] | unique[]",
                "{(.): .} | getpath([$s])",
                "select(startswith($s) and ({(.): 1} | has($s)) and type == \"string\" and utf8bytelength == 150)"
            })
    void aLongStringIsAStringToEveryBuiltin(String identity) {
        assertThat(SampleEvents.fold("(\"x\" * 100 + \"y\" * 50) as $s | {s: ($s | " + identity + ")}", "null"))
                .isEqualTo("{\"s\":\"" + "x".repeat(100) + "y".repeat(50) + "\"}");
    }

    @Test
    void anEditedValueIsMeasuredAsOneThatWasDecoded() {
        long seed = 16_006;
        var random = new Random(seed);
        List<Fold<JsonNode>> folds = EDITS.stream()
                .map(edit -> Jq.fold("$event.data as [$n, $v] | " + edit))
                .toList();
        List<String> values = List.of(
                "-1",
                "0.001",
                "-9223372036854775808",
                "1e30",
                "false",
                "\"\\u0001\\\"é€😀\"",
                "[[{}]]",
                Json.of("\n".repeat(70)).toString());
        Fold<JsonNode> codec = Jq.fold("{a: [range(60)], o: INDEX(range(60); \"k\\(.)\"), s: \"\"}");
        JsonNode kept = codec.apply(null, SampleEvents.withData("null"));
        for (int round = 0; round < 1_500; round++) {
            int edit = random.nextInt(folds.size());
            Event event = SampleEvents.withData(
                    "[" + random.nextInt(100) + "," + values.get(random.nextInt(values.size())) + "]");
            JsonNode earlier = kept;
            Json before = codec.encode(earlier);

            kept = folds.get(edit).apply(earlier, event);

            Json json = codec.encode(kept);
            String where = "seed " + seed + ", round " + round + ": " + EDITS.get(edit);
            assertThat(json).as(where).isEqualTo(codec.encode(folds.get(edit).apply(codec.decode(before), event)));
            assertThat(codec.encode(earlier)).as(where).isEqualTo(before);
            assertThat(figures(kept)).as(where).isEqualTo(figures(codec.decode(json)));
            assertThat(JqValues.bytes(kept)).as(where).isBetween((long) json.size(), 2L * json.size());
        }
    }

    private static List<Long> figures(JsonNode document) {
        return document.valueStream()
                .flatMap(value ->
                        List.of(JqValues.weight(value), JqValues.bytes(value), (long) JqValues.depth(value)).stream())
                .toList();
    }
}
