package dev.millrace.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testsupport.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real scripts in a copy of the checkout, with a Maven and a Java that only say how they were called. */
class LauncherTest {
    private static final String SOURCE = "millrace-server/src/main/Source.java";

    @TempDir
    Path directory;

    private Path checkout;

    @BeforeEach
    void copyTheScripts() throws IOException {
        checkout = directory.resolve("a checkout");
        for (String file : List.of(
                "millrace",
                "pom.xml",
                "millrace-server/pom.xml",
                "scripts/lib/distribution.sh",
                "millrace-server/src/distribution/bin/millrace")) {
            write(checkout.resolve(file), Files.readString(Project.root().resolve(file)));
        }
        write(checkout.resolve(SOURCE), "");
        write(directory.resolve("bin/mvn"), "#!/bin/sh\necho maven speaks\ncat\ntest ! -e broken");
        write(directory.resolve("bin/java"), "#!/bin/sh\necho \"pid $$ in $LC_ALL\"\nprintf '<%s>' \"$@\"\ncat");
    }

    @Test
    void itBuildsOnFirstUseAndAfterAChangeOnly() throws Exception {
        assertThat(launch().err()).isEqualTo("Building Millrace...\n");
        assertThat(launch().err()).isEmpty();
        Files.setLastModifiedTime(
                checkout.resolve(SOURCE), FileTime.from(Instant.now().plusSeconds(60)));
        assertThat(launch().err()).contains("Building");
    }

    @Test
    void javaTakesOverTheProcessWithItsArgumentsAndInput() throws Exception {
        Process process = start("get", "a b", "*");
        assertThat(finish(process).ok())
                .startsWith("pid " + process.pid() + " in C.UTF-8\n")
                .contains("<-Xmx64m><-XX:+UseG1GC>")
                .doesNotContain("SerialGC")
                .endsWith("Main><get><a b><*>the input");
    }

    @Test
    void aServerExitsWhenItsHeapRunsOutUnlessItsUserSaysOtherwise() throws Exception {
        assertThat(finish(start("serve")).ok()).containsSubsequence("<-XX:+ExitOnOutOfMemoryError>", "<-Xmx64m>");
    }

    @Test
    void aFailedBuildIsShownOnStandardErrorAndTriedAgain() throws Exception {
        write(checkout.resolve("broken"), "");
        Session.Outcome failed = launch();
        assertThat(failed.failed(1)).contains("maven speaks", "the build failed");
        assertThat(failed.out()).isEmpty();
        Files.delete(checkout.resolve("broken"));
        assertThat(launch().ok()).contains("<status>");
    }

    private Session.Outcome launch() throws Exception {
        return finish(start("status"));
    }

    private Process start(String... arguments) throws IOException {
        var command = new ProcessBuilder(
                Stream.concat(Stream.of(checkout.resolve("millrace").toString()), Stream.of(arguments))
                        .toList());
        command.environment().put("PATH", directory.resolve("bin") + ":" + System.getenv("PATH"));
        command.environment().put("JAVA_HOME", directory.toString());
        command.environment().put("JAVA_OPTS", "-Xmx64m -XX:+UseG1GC");
        return command.directory(directory.toFile())
                .redirectInput(Files.writeString(directory.resolve("input"), "the input")
                        .toFile())
                .start();
    }

    private static Session.Outcome finish(Process process) throws Exception {
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
        return new Session.Outcome(process.waitFor(), out, err);
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.setPosixFilePermissions(Files.writeString(file, text), PosixFilePermissions.fromString("rwx------"));
    }
}
