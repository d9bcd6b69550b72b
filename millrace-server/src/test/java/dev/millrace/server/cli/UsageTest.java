package dev.millrace.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testsupport.Ports;
import dev.millrace.testsupport.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {
    @TempDir
    Path directory;

    private String nobody;

    @BeforeEach
    void findAPortThatNothingListensOn() {
        nobody = "http://127.0.0.1:" + Ports.free();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            stauts | Did you mean status?
            get orders | KEY
            append s T {oops | not valid JSON
            append s T 1 --expected soon | --expected takes
            query orders --limit 0 | or all
            throttle orders fast | above 0
            pause orders --part all | search, grid or build
            import - --stream order-{id | stray brace
            import - --key {id} | needs --collection
            import - --collection c --stream s | for events
            import - --delimiter ab | one character
            append s T 1 --after 00 | needs a condition
            append s T 1 --unless [oops | not valid JSON
            export --tag= | tag
            read | give a STREAM
            read s --tag a --backward | use --after
            get v k --collection --as-of 2024-01-01 | keeps no past
            import - --collection c --tag t | for events
            import - --zone Mars | --zone
            """)
    void wrongUsageExitsWithTwoAndSaysWhy(String command, String message) {
        assertThat(run(command).failed(2)).contains(message, "--help");
    }

    @Test
    void aMissingServerGetsOnePlainLineAndAStackTraceOnlyOnRequest() {
        assertThat(run("status").failed(1))
                .startsWith("millrace: no server answers at " + nobody)
                .hasLineCount(1);
        assertThat(run("status --debug").err()).contains("\tat ");
    }

    @Test
    void aMissingFileIsNamed() {
        assertThat(run("import absent.csv").failed(1)).contains("there is no file", "absent.csv");
        assertThat(run("import .").failed(1)).contains("is a directory");
        assertThat(run("apply absent.yaml").failed(1)).contains("absent.yaml");
        assertThat(Session.alone(directory, "serve", "--config", "absent.yaml").failed(1))
                .contains("absent.yaml");
    }

    @Test
    void serveReadsTheFileInTheWorkingDirectory() throws IOException {
        Files.writeString(directory.resolve("millrace.yaml"), "htp: {port: 0}");
        assertThat(Session.alone(directory, "serve", "--port", "0").failed(1)).contains("millrace.yaml", "htp");
    }

    @Test
    void aPasswordInTheUrlIsNotRepeated() {
        assertThat(Session.alone(directory, "status", "--url", nobody.replace("//", "//me:secret@"))
                        .failed(1))
                .contains("MILLRACE_TOKEN")
                .doesNotContain("secret");
    }

    @Test
    void everyCommandHasHelpCompletionAndAPlaceInTheManual() throws IOException {
        String manual = Files.readString(Project.root().resolve("docs/command-line.md"))
                + Files.readString(Project.root().resolve("docs/import.md"));
        String completion = Session.alone(directory, "completion").ok();
        List<String> commands = matches(
                "(?m)^  ((?!help)[a-z]+) ", Session.alone(directory, "--help").ok());
        assertThat(commands).contains("serve", "demo", "import", "drop");
        for (String command : commands) {
            List<String> options = matches(
                    "(--[a-z]+)", Session.alone(directory, command, "--help").ok());
            assertThat(manual).containsPattern("[` ]" + command + "\\b").contains(options);
            assertThat(completion).contains("_picocli_millrace_" + command).contains(options);
        }
    }

    private static List<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private Session.Outcome run(String command) {
        return Session.alone(directory, (command + " --url " + nobody).split(" ", -1));
    }
}
