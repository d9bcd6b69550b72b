package dev.millrace.jq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.failure.MillraceException;
import java.io.IOException;
import java.io.InputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LanguageTest {
    static Stream<String> examples() throws IOException {
        try (InputStream in = LanguageTest.class.getResourceAsStream("examples.txt")) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isEmpty() && !line.startsWith("#"));
        }
    }

    @ParameterizedTest
    @MethodSource("examples")
    void aProgramGivesWhatItsExampleSays(String example) {
        String[] parts = example.split(" ==> ", 2);
        String program = "{results: [" + parts[0] + "]}";
        if (parts[1].startsWith("!")) {
            assertThatThrownBy(() -> SampleEvents.fold(program, "null"), example)
                    .isInstanceOf(MillraceException.class)
                    .hasMessageContaining(parts[1].substring(1));
        } else {
            assertThat(SampleEvents.fold(program, "null")).as(example).isEqualTo("{\"results\":[" + parts[1] + "]}");
        }
    }

    @Test
    void everyBuiltinCompiles() {
        assertThat(Builtins.signatures())
                .isNotEmpty()
                .allSatisfy(signature -> assertThat(Builtins.get(signature)).isNotNull());
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '`', textBlock = """
            if false then lenght else . end ==> unknown function lenght/0; did you mean length/0?
            map(.; .) ==> unknown function map/2; did you mean map/1?
            $evnt.data ==> unknown name $evnt; did you mean $event?
            (1 as $x | $x), {$x} ==> unknown name $x
            reduce 1 as $x ($x; .) ==> unknown name $x
            (def f: 1; f), f ==> unknown function f/0
            break $out ==> unknown name label $out
            "\\(@nope)" ==> unknown function @nope/0
            now ==> no clock
            env.HOME ==> no clock
            $ENV.HOME ==> no clock
            input ==> no clock
            import "a" as a; . ==> cannot use modules
            1e999999999 ==> over 1,000 digits
            if . then 1 ==> ends too soon
            {a: 1 2} ==> a number cannot stand here
            .a == 'x' ==> double quotes
            "open ==> not closed
            . as $x ==> must be followed
            .a) ==> syntax error
            """)
    void aProgramThatCouldNeverRunIsRefusedWhenCompiled(String program, String message) {
        assertThatThrownBy(() -> Jq.fold(program))
                .isInstanceOf(BrokenProgramException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"nope", "| |", "$nope", "'"})
    void aRefusalNamesTheLine(String fault) {
        assertThatThrownBy(() -> Jq.fold("# if \"\r\nif . then 1.5 end |\r\n" + fault + "\n| ."))
                .isInstanceOfSatisfying(
                        BrokenProgramException.class, e -> assertThat(e.line()).isEqualTo(3));
    }
}
