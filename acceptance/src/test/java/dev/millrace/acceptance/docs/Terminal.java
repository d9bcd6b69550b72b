package dev.millrace.acceptance.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;

/** A reader's shell in a directory, where {@code java} and {@code ./millrace} run the classes under test. */
final class Terminal {
    private static final String JAVA = """
            #!/bin/sh
            exec "$JAVA_HOME/bin/java" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 "$@"
            """;
    private static final String MILLRACE = """
            #!/bin/sh
            exec ./java dev.millrace.server.cli.Main "$@"
            """;

    private final Path directory;
    private final Map<String, String> environment = new HashMap<>(Map.of(
            "JAVA_HOME", System.getProperty("java.home"),
            "CLASSPATH", System.getProperty("java.class.path"),
            "no_proxy", "*"));

    Terminal(Path directory) throws IOException {
        this.directory = directory;
        install("java", JAVA);
        install("millrace", MILLRACE);
    }

    void export(String variable, String value) {
        environment.put(variable, value);
    }

    /** Returns what a script shows, on both of its outputs, until its first command that fails. */
    Shown run(String script) throws IOException, InterruptedException {
        Process process = shell(script).start();
        process.getOutputStream().close();
        String text = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        return new Shown(process.waitFor(), text);
    }

    /** Starts one command that runs until it is stopped. */
    Process start(String command, Path output) throws IOException {
        return shell("exec " + command).redirectOutput(output.toFile()).start();
    }

    private ProcessBuilder shell(String script) {
        ProcessBuilder shell = new ProcessBuilder("sh", "-ec", script)
                .directory(directory.toFile())
                .redirectErrorStream(true);
        shell.environment().putAll(environment);
        return shell;
    }

    record Shown(int exit, String text) {
        /** Asserts success, and returns the text. */
        String ok() {
            assertThat(exit).as(text).isZero();
            return text;
        }
    }

    private void install(String name, String script) throws IOException {
        Files.setPosixFilePermissions(
                Files.writeString(directory.resolve(name), script), PosixFilePermissions.fromString("rwx------"));
    }
}
