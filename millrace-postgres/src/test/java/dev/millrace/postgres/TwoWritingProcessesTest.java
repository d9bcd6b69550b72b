package dev.millrace.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.internal.log.EventLog;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.log.Subscription;
import dev.millrace.testsupport.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class TwoWritingProcessesTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration HELD = Duration.ofSeconds(Project.size(2, 30));
    private static final List<String> NAMES = List.of("a", "b");

    @RegisterExtension
    final LogServer server = new LogServer();

    @TempDir
    Path outputs;

    private final List<Process> processes = new ArrayList<>();
    private final List<String> seen = new ArrayList<>();

    @AfterEach
    void endProcesses() {
        processes.forEach(Process::destroyForcibly);
    }

    @Test
    void aTailingReaderMissesNothingWhileOneCommitIsHeldOpen() throws Exception {
        EventLog log = server.log();
        try (LogServer.Hold hold = server.holdCommits();
                Subscription tail = log.subscribe(Position.START, Filter.ALL)) {
            for (String name : NAMES) {
                start(name);
            }
            tailUntilEveryWriterHasWritten(tail);

            // Its own caller may time out, but the commit goes through.
            var ignored =
                    log.appendAsync("held", Expected.none(), NewEvent.of("T", 0).withId("held"));
            hold.awaitCommit();
            Position frozen = log.head();
            await().during(HELD)
                    .atMost(PATIENCE)
                    .until(() -> !read(tail).contains("held") && log.head().equals(frozen));
            hold.release();

            await().atMost(PATIENCE).until(() -> read(tail).contains("held"));
            tailUntilEveryWriterHasWritten(tail);
            List<String> acknowledged = stop();
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(1))
                    .until(() -> read(tail).isEmpty());

            acknowledged.add("held");
            assertThat(seen.stream().sorted().toList())
                    .isEqualTo(acknowledged.stream().sorted().toList());
        }
    }

    private void start(String name) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        processes.add(new ProcessBuilder(
                        java,
                        "-Xmx128m",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        LogWriterProcess.class.getName(),
                        server.deployment.name(),
                        name)
                .redirectOutput(outputs.resolve(name).toFile())
                .redirectError(outputs.resolve(name + ".err").toFile())
                .start());
    }

    private List<String> stop() throws IOException, InterruptedException {
        for (Process process : processes) {
            process.getOutputStream().close();
        }
        List<String> acknowledged = new ArrayList<>();
        for (int i = 0; i < NAMES.size(); i++) {
            int exit = processes.get(i).waitFor();
            assertThat(exit)
                    .as(Files.readString(outputs.resolve(NAMES.get(i) + ".err")))
                    .isZero();
            acknowledged.addAll(Files.readAllLines(outputs.resolve(NAMES.get(i))));
        }
        return acknowledged;
    }

    private void tailUntilEveryWriterHasWritten(Subscription tail) {
        Set<String> writers = new HashSet<>();
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(1)).until(() -> {
            read(tail).forEach(id -> writers.add(id.substring(0, id.indexOf('-'))));
            return writers.size() == NAMES.size() * LogWriterProcess.WRITERS;
        });
    }

    private List<String> read(Subscription tail) {
        List<String> ids =
                tail.poll(Duration.ofMillis(50)).stream().map(Event::id).toList();
        seen.addAll(ids);
        return ids;
    }
}
