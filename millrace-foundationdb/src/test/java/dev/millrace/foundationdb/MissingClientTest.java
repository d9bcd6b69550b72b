package dev.millrace.foundationdb;

import static dev.millrace.testsupport.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.failure.Code;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MissingClientTest {
    @Test
    void aMissingClusterFileIsNamed() {
        assertFails(Code.INVALID_CONFIGURATION, () -> FoundationDbLogBackend.connect("foundationdb:/no/fdb.cluster"))
                .startsWith("log: ")
                .contains("/no/fdb.cluster");
    }

    @Test
    void aMissingLibraryIsToldHowToInstall(@TempDir Path folder) throws IOException {
        // Not a cluster file's text, so that a client that does load has nothing to contact.
        Path file = Files.writeString(folder.resolve("fdb.cluster"), "nothing");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        // The binding loads its libraries from these paths, so they are missing even where the client is installed.
        Path missing = folder.resolve("missing.so");
        var command = new ProcessBuilder(
                java,
                "-DFDB_LIBRARY_PATH_FDB_C=" + missing,
                "-DFDB_LIBRARY_PATH_FDB_JAVA=" + missing,
                "-cp",
                System.getProperty("java.class.path"),
                Connect.class.getName(),
                file.toString());

        String output = new String(
                command.redirectErrorStream(true).start().getInputStream().readAllBytes(), UTF_8);

        assertThat(output)
                .contains(
                        "log: FoundationDB's client library libfdb_c cannot be loaded; install the foundationdb-clients");
    }

    static final class Connect {
        private Connect() {}

        public static void main(String[] arguments) {
            FoundationDbLogBackend.connect("foundationdb:" + arguments[0]).close();
        }
    }
}
