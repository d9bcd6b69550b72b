package dev.millrace.acceptance.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.acceptance.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types the manual's commands against a real server, which differs from the reader's only in its port. */
class TypeAlongTest {
    private static final Pattern SAVE = Pattern.compile("Save this as `(.*)`:$");
    private static final Pattern COMMAND = Pattern.compile("(?m)^\\$ (.*)\n((?:(?!\\$ ).*\n)*)");

    @TempDir
    Path directory;

    @Test
    void theTutorialShowsWhatItsCommandsAnswer() throws Exception {
        List<Block> blocks = Manual.blocksOf("docs/tutorial.md");
        assertThat(blocks.get(1).text()).isEqualTo("./millrace serve\n");
        try (ServerProcess server = ServerProcess.start(directory, blocks.get(0).text())) {
            Terminal terminal = terminalOf(server);
            for (Block block : blocks.subList(2, blocks.size())) {
                Matcher save = SAVE.matcher(block.lead());
                if (save.find()) {
                    Files.writeString(directory.resolve(save.group(1)), block.text());
                } else {
                    type(block, terminal, server);
                }
            }
            assertThat(server.terminate()).isZero();
            assertThat(server.output()).doesNotContain("WARN", "ERROR");
        }
    }

    @Test
    void theServerInTheReadmeAnswersItsCommands() throws Exception {
        List<Block> blocks = Manual.blocksOf("README.md").stream()
                .dropWhile(block -> !block.language().equals("yaml"))
                .toList();
        try (ServerProcess server = ServerProcess.start(directory, blocks.get(0).text())) {
            assertThat(terminalOf(server).run(blocks.get(1).text()).ok())
                    .containsSubsequence("Appended", "blue kettle", "1 hit", "ada", "1 row", "no differences");
        }
    }

    private static void type(Block block, Terminal terminal, ServerProcess server) throws Exception {
        assertThat(block.text()).as("%s", block).startsWith("$ ");
        Matcher command = COMMAND.matcher(block.text());
        while (command.find()) {
            assertThat(terminal.run(command.group(1).replace("localhost:7700", server.url()))
                            .text())
                    .as("%s: %s", block, command.group(1))
                    .isEqualTo(command.group(2).strip());
        }
    }

    private Terminal terminalOf(ServerProcess server) throws IOException {
        var terminal = new Terminal(directory);
        terminal.export("MILLRACE_URL", server.url());
        return terminal;
    }
}
