package dev.millrace.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testsupport.FaultProxy;
import dev.millrace.testsupport.FaultProxy.Mode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportingTest {
    private static Session session;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        session = new Session(directory, Session.REQUESTS);
    }

    @AfterAll
    static void stop() {
        session.close();
    }

    @Test
    void aNewerCopyAddsOnlyWhatIsNew() {
        assertThat(session.pipe("k,v\na,1\na,1\nb,2\n", "import", "-", "--stream", "newer-{k}")
                        .ok())
                .isEqualTo("Imported 3 events.\n");
        assertThat(session.pipe("k,v\nc,3\na,1\na,1\nb,2\na,1\n", "import", "-", "--stream", "newer-{k}")
                        .ok())
                .isEqualTo("Imported 2 events; 3 already present.\n");
    }

    @Test
    void aCopySpelledOtherwiseAddsOnlyWhatIsNew() {
        session.pipe("k,createdAt\na,2024-01-01T10:00:00Z\n", "import", "-", "--stream", "spelled-{k}")
                .ok();
        assertThat(session.pipe(
                                "K;CREATEDAT\nb;\na;2024-01-01 11:00:00+01:00\n",
                                "import",
                                "-",
                                "--stream",
                                "spelled-{k}")
                        .ok())
                .contains("Imported 1 event; 1 already present.");
    }

    @Test
    void anIdThatTwoRecordsShareIsFoundBeforeAnythingIsWritten() {
        String file = IntStream.rangeClosed(1, 2_500)
                .mapToObj(n -> "{\"id\":%d,\"n\":%d}\n".formatted(n == 1_777 ? 5 : n, n))
                .collect(Collectors.joining());
        assertThat(session.pipe(file, "import", "-", "--stream", "refused", "--id", "{id}")
                        .failed(1))
                .contains("line 1777:", "line 5 has the id", "Nothing was written");
        assertThat(session.run("export", "--streams", "refused").ok()).isEmpty();
    }

    @Test
    void aServerThatHangsUpIsGivenUpOn() {
        try (var proxy = FaultProxy.before(session.server.url())) {
            String url = proxy.reroute(session.server.url());
            proxy.set(Mode.CUT);
            assertThat(session.pipe("{}", "import", "-", "--stream", "lost", "--url", url, "--retry", "0")
                            .failed(1))
                    .contains("Nothing was written");
        }
    }

    @Test
    void anExportedEntryComesBackAsItWasWhenItsKeyIsNamed() {
        String entry = "{\"key\":\"kept\",\"expiresAt\":\"2999-01-01T00:00:00Z\",\"document\":{\"n\":1}}";

        session.pipe(entry, "import", "-", "--collection", "requests", "--key", "{key}")
                .ok();

        assertThat(session.run("export", "--collection", "requests").ok().lines())
                .contains(entry);
    }

    @Test
    void theLastRecordOfAKeyStaysInACollection() {
        assertThat(session.pipe(
                                "id,tenant\n1,a\n2,a\n1,b\n",
                                "import",
                                "-",
                                "--collection",
                                "requests",
                                "--key",
                                "r{id}")
                        .ok())
                .contains("Imported 3 documents.", "replaced it, first at line 4");
        assertThat(session.run("get", "requests", "r1", "--collection").ok()).contains("\"tenant\": \"b\"");
        assertThat(session.run("query", "requests", "tenant = 'a'", "--collection")
                        .ok())
                .contains("r2", "1 document");
        assertThat(session.pipe("{\"id\":1}", "import", "-", "--collection", "absent", "--key", "{id}")
                        .failed(1))
                .contains("absent");
    }
}
