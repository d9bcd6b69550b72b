package dev.millrace.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
    @Test
    void theDemoShowsEachCommandWithItsAnswer(@TempDir Path directory) {
        assertThat(Session.alone(directory, "demo").ok())
                .containsSubsequence(
                        "$ millrace import",
                        "Imported 4,000 events.",
                        "4,000 already present",
                        "$ millrace search",
                        "copper kettle",
                        "$ millrace reindex",
                        "$ millrace apply",
                        "\"paidAt\"",
                        "$ millrace rollback",
                        "No read failed",
                        "no differences");
    }
}
