package dev.millrace.jq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.view.Fold;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetTest {
    private static final Json BIG_DOCUMENT = Json.parse(IntStream.range(0, 88_000)
            .mapToObj(i ->
                    "{\"sku\":\"item-" + i * 7919 % 88_000 + "\",\"price\":" + i % 100 + ".25,\"qty\":" + i % 7 + "}")
            .collect(Collectors.joining(",", "{\"items\":[", "]}")));

    @ParameterizedTest
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '`', textBlock = """
            def f: f; f ==> recursed too deeply
            def f: 1 + f; f ==> recursed too deeply
            def f(g): f(g | g); f(.) ==> recursed too deeply
            [repeat(1)] ==> ran away
            def f: try f catch f; f ==> recursed too deeply
            range(1e18) | empty ==> ran away
            range(1e18) | try .a | empty ==> ran away
            [range(1e9)] ==> ran away|grew
            reduce range(99) as $i ("x"; . + .) ==> ran away|grew
            reduce range(99) as $i ([1]; . + .) ==> ran away|grew
            reduce range(99) as $i (1; [., .]) ==> grew
            reduce range(99) as $i (1; {a: ., b: .}) ==> grew
            reduce range(99) as $i ("x"; "\\(.)\\(.)") ==> ran away|grew
            reduce range(99) as $i ("\\\\"; tojson) ==> ran away|grew
            reduce range(9999) as $i (1; [.]) ==> nested over
            "x" * 1e12 ==> grew
            [range(1e4)] | join("x" * 1e6) ==> ran away|grew
            null | .[2000000000] = 1 ==> grew
            "a" * 50 + "!" | test("^(.*a){25}$") ==> ran away
            "ab" * 1e5 | test("(a|b)*") ==> repeats a group
            "a" * 2e6 | contains("a" * 1e6 + "b") ==> ran away
            """)
    void aRunawayProgramIsStoppedAndTryDoesNotHideIt(String program, String message) {
        assertThatThrownBy(() -> SampleEvents.fold("{a: (try (" + program + ") catch 0)}", "null"))
                .isInstanceOf(MillraceException.class)
                .message()
                .containsPattern(message);
    }

    @Test
    void recursionEndsAtTheSameDepthWhateverTheCallersStack() throws Exception {
        String program = "def down: if . == 0 then 0 else 1 + (. - 1 | down) end; {depth: (2000 | down)}";
        var result = new java.util.concurrent.FutureTask<>(() -> SampleEvents.fold(program, "null"));
        assertThat(SampleEvents.fold(program, "null")).isEqualTo("{\"depth\":2000}");
        new Thread(null, result, "small-stack", 200_000).start();
        assertThat(result.get()).isEqualTo("{\"depth\":2000}");
    }

    @Test
    void aDocumentMayNestAsDeeplyAsAnEventAndNoDeeper() {
        assertThat(SampleEvents.fold("reduce range(100) as $i (1; {a: .})", "null"))
                .startsWith("{\"a\":{");
        assertThatThrownBy(() -> SampleEvents.fold("reduce range(101) as $i (1; {a: .})", "null"))
                .hasMessageContaining("nested over 100");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '`', textBlock = """
            .items += [$event.data] | .items | length ==> 88001
            .items[].qty += 1 | .items[6].qty ==> 7
            .items |= map(select(.qty > 0) | .price *= 2) | .items[0].price ==> 2.5
            .items | sort_by(.sku) | unique_by(.sku) | length ==> 88000
            INDEX(.items[]; .sku) | with_entries(.value |= .qty) | length ==> 88000
            del(.items[] | select(.qty != 0)) | .items | length ==> 12572
            reduce .items[] as $item ({}; .["q\\($item.qty)"] += 1) | .q0 ==> 12572
            walk(if type == "number" then 0 end) | tojson | fromjson | .items[9].price ==> 0
            [.items[].sku] | add | gsub("[a-z-]+"; "") | length ==> 428890
            """)
    void anHonestFoldWorksOnADocumentNearTheLimit(String program, String result) {
        assertThat(BIG_DOCUMENT.size()).isBetween(3_600_000, Limits.DOCUMENT_BYTES);
        Fold<JsonNode> fold = Jq.fold("{result: (" + program + ")}");
        assertThat(fold.encode(fold.apply(fold.decode(BIG_DOCUMENT), SampleEvents.withData("{}"))))
                .hasToString("{\"result\":" + result + "}");
    }
}
