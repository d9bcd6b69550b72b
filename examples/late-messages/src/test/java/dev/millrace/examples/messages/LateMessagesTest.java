package dev.millrace.examples.messages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Servers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LateMessagesTest {
    @Test
    void searchShowsTheNewestVersionOfEachProduct(@TempDir Path data) throws InterruptedException {
        List<String> printed = new ArrayList<>();

        LateMessages.run(
                Millrace.builder().name(Deployments.freshName()).data(data).search(Servers.ELASTICSEARCH.address()),
                printed::add);

        assertThat(printed)
                .containsExactly(
                        "Late messages change nothing: [blue kettle]",
                        "While the index is paused, the grid has green kettle and search has [blue kettle]",
                        "After a reindex and a resume: [green kettle, red pot]");
    }
}
