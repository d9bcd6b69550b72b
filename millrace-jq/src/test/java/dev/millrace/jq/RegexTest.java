package dev.millrace.jq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegexTest {
    private static final List<String> PARTS = List.of(
            ("a~b~a~b~A~.~(~(~(~)~)~)~|~|~*~+~?~*?~++~{2}~{0,2}~{1,}~(?:~(?=~(?!~(?<=~(?<!~(?>~(?i)~(?x)~(?-x)~(?x:"
                            + "~(?m)~^~$~\\b~\\B~\\G~\\z~\\1~\\2~1~[~[^~]~]~[a-b]~&&~-~\\]~\\(~\\\\~\\Q(|\\E~\\Qa~\\w~\\p{L}~\\x{61}~\\x61~\\R~\\cJ~ ~#(\n~}")
                    .split("~"));

    @ParameterizedTest
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '`', textBlock = """
            "(|)" * 60 + "(?!)"                   ==> ran away
            "(?:(?:){100000}){100000}c"           ==> ran away
            "(?x) [#]\\na]? (?:^ {99999}){99999} c" ==> ran away
            "()\\\\1{2000000000}c"                ==> ran away
            "a{1}{2000000000}c"                   ==> ran away
            "\\\\Q[\\\\E?" + "^?" * 60 + "(?!)"   ==> ran away
            "(?c)[a]"                             ==> not valid
            """)
    void workThatReadsNothingIsStoppedToo(String pattern, String message) {
        assertThatThrownBy(() -> SampleEvents.fold("{a: (\"ab\" | test(" + pattern + "))}", "null"))
                .isInstanceOf(MillraceException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aSearchStopsBeforeTheStackCouldRunOut() {
        assertThat(SampleEvents.fold("{a: (\"e\" * 1e5 | test(\"^((a|b|c|d|e))*$\"))}", "null"))
                .isEqualTo("{\"a\":true}");
        assertThatThrownBy(() -> SampleEvents.fold(
                        "{a: (\"a\" * 1e5 | test(\"(\" * 200 + \"a|b\" + \")\" * 200 + \"*\"))}", "null"))
                .hasMessageContaining("too many parts");
    }

    @Test
    void aPatternCompilesWhateverTheCallersStack() throws Exception {
        var result = new FutureTask<>(
                () -> SampleEvents.fold("{a: (\"a\" | test(\"(\" * 3000 + \"a\" + \")\" * 3000))}", "null"));

        new Thread(null, result, "small-stack", 200_000).start();

        assertThat(result.get()).isEqualTo("{\"a\":true}");
    }

    @Test
    void aRewrittenPatternMeansWhatItDoesInJava() {
        long seed = 16_007;
        var random = new Random(seed);
        int valid = 0;
        for (int round = 0; round < (Boolean.getBoolean("millrace.long") ? 2_000_000 : 20_000); round++) {
            String pattern = join(random, PARTS, 1 + random.nextInt(8));
            String text = join(random, List.of("a", "b", "a", "A", " ", "\n", "]", "(|", "^", "1"), random.nextInt(8));
            String found = matches(rewritten(pattern), text);
            assertThat(found)
                    .as("seed %d: %s in %s", seed, Json.of(pattern), Json.of(text))
                    .isEqualTo(matches(pattern, text));
            valid += found.equals("invalid") ? 0 : 1;
        }
        assertThat(valid).isGreaterThan(2_000);
    }

    private static String join(Random random, List<String> parts, int count) {
        return String.join(
                "", random.ints(count, 0, parts.size()).mapToObj(parts::get).toList());
    }

    private static String rewritten(String pattern) {
        try {
            return new RegexRewriter(pattern, false).rewrite();
        } catch (JqError e) {
            return "(";
        }
    }

    private static String matches(String pattern, String text) {
        try {
            return Pattern.compile(pattern)
                    .matcher(text)
                    .results()
                    .map(match -> IntStream.rangeClosed(0, match.groupCount())
                            .mapToObj(group -> match.start(group) + "-" + match.end(group))
                            .toList())
                    .toList()
                    .toString();
        } catch (PatternSyntaxException e) {
            return "invalid";
        } catch (NullPointerException e) {
            // Java's engine compiles some classes that end in && and then cannot run them.
            return "broken";
        }
    }
}
