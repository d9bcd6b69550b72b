package dev.millrace.acceptance.docs;

import static dev.millrace.acceptance.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.acceptance.ServerProcess;
import dev.millrace.testsupport.Ports;
import dev.millrace.testsupport.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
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
                    type(block, terminal, server.url());
                }
            }
            assertThat(server.terminate()).isZero();
            assertThat(server.output()).doesNotContain("WARN", "ERROR");
        }
    }

    @Test
    void theTutorialWithADatabaseShowsWhatItsCommandsAnswer() throws Exception {
        List<Block> blocks = Manual.blocksOf("docs/tutorial-database.md");
        int port = Ports.free();
        Path output = directory.resolve("follow.txt");
        try (PostgresServer database = PostgresServer.logical()) {
            var terminal = new Terminal(directory);
            terminal.export("DB", database.address());
            terminal.export("MILLRACE_URL", "http://127.0.0.1:" + port);
            Files.writeString(directory.resolve("music.sql"), blocks.get(1).text());
            type(blocks.get(2), terminal, "");
            Process follow = terminal.start(blocks.get(3).text().strip() + " --port " + port, output);
            try {
                eventually(() -> assertThat(output).content().contains("Following album, which has 3 rows"));
                for (Block block : blocks.subList(4, blocks.size())) {
                    type(block, terminal, "");
                }
                follow.destroy();
                assertThat(follow.waitFor()).isZero();
            } finally {
                follow.destroyForcibly();
            }
            String printed = Files.readString(output);
            assertThat(printed).doesNotContain("millrace-test", "WARN", "ERROR");

            // What it printed serves the same data.
            String yaml = printed.lines()
                    .filter(line -> line.matches("sources:|views:| .*"))
                    .collect(Collectors.joining("\n"));
            try (ServerProcess server = ServerProcess.start(directory, yaml)) {
                assertThat(server.run("search", "album", "davis", "--wait", "2m")
                                .ok())
                        .contains("1 hit");
                assertThat(server.run("rescan", "album").ok()).contains("album");
                assertThat(server.run("sources", "pause", "album").ok()).contains("paused");
                assertThat(server.run("status").ok()).contains("paused");
                assertThat(server.http().get("/metrics").text()).contains("millrace_source_rows{source=\"album\"} 2");
                assertThat(server.run("sources", "drop", "album").ok()).contains("Dropped");
            }
            assertThat(database.sql("SELECT count(*) FROM pg_publication")).isEqualTo("0");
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

    private static void type(Block block, Terminal terminal, String url) throws Exception {
        assertThat(block.text()).as("%s", block).startsWith("$ ");
        Matcher command = COMMAND.matcher(block.text());
        while (command.find()) {
            assertThat(terminal.run(command.group(1).replace("localhost:7700", url))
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
