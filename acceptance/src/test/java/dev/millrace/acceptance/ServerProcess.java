package dev.millrace.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import dev.millrace.testsupport.Ports;
import dev.millrace.testsupport.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** {@code millrace serve} in a process of its own, which can be killed, frozen and started again on the same port. */
public final class ServerProcess implements AutoCloseable {
    private static final String COMMAND_LINE = "dev.millrace.server.cli.Main";
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Path directory;
    private final int port = Ports.free();
    private final List<String> jvmOptions;
    private String serverMain = COMMAND_LINE;
    private Process process;

    /** What a command printed, and its exit code. */
    public record Outcome(int exit, String out, String err) {
        /** Asserts success, and returns what was printed. */
        public String ok() {
            assertThat(exit).as("%s%s", out, err).isZero();
            return out;
        }

        public JsonNode json() {
            return JsonCodec.tree(Json.parse(ok()));
        }
    }

    /** Prepares a server whose configuration, data and output lie in a directory. */
    public ServerProcess(Path directory, String yaml, String... jvmOptions) {
        this.directory = directory;
        this.jvmOptions = List.of(jvmOptions);
        configure(yaml);
    }

    /** Starts a server, and waits until it is ready. */
    public static ServerProcess start(Path directory, String yaml, String... jvmOptions) {
        return new ServerProcess(directory, yaml, jvmOptions).launch().awaitReady();
    }

    /** Replaces the configuration that the next start reads. */
    public ServerProcess configure(String yaml) {
        return io(() -> {
            Files.writeString(Files.createDirectories(directory).resolve("millrace.yaml"), yaml);
            return this;
        });
    }

    /** Has another class, which takes the arguments of {@code serve}, run in the command line's place. */
    public ServerProcess withMain(Class<?> main) {
        serverMain = main.getName();
        return this;
    }

    /** Starts the process, without waiting for it. */
    public ServerProcess launch() {
        process = io(() -> millrace(
                        serverMain, jvmOptions, "serve", "--config", "millrace.yaml", "--port", Integer.toString(port))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        directory.resolve("server.log").toFile()))
                .start());
        return this;
    }

    public ServerProcess awaitReady() {
        try {
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(50))
                    .until(() ->
                            !process.isAlive() || http().get("/health/ready").isOk());
            assertThat(process.isAlive()).isTrue();
            return this;
        } catch (RuntimeException | AssertionError e) {
            close();
            throw new AssertionError("the server did not become ready:\n" + output(), e);
        }
    }

    public Http http() {
        return new Http(url());
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process != null && process.isAlive();
    }

    /** Returns all that the server has printed, in all its lives. */
    public String output() {
        return io(() -> Files.readString(directory.resolve("server.log")));
    }

    /** Runs a command of the command line against this server. */
    public Outcome run(String... arguments) {
        return runWith(List.of("-Xmx256m"), arguments);
    }

    /** Does the same, with these options for the command's JVM. */
    public Outcome runWith(List<String> options, String... arguments) {
        return io(() -> {
            Path out = Files.createTempFile(directory, "out", ".txt");
            Path err = Files.createTempFile(directory, "err", ".txt");
            ProcessBuilder command = millrace(COMMAND_LINE, options, arguments)
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile());
            command.environment().put("MILLRACE_URL", url());
            return new Outcome(command.start().waitFor(), Files.readString(out), Files.readString(err));
        });
    }

    /** Sends SIGTERM, and returns the exit code. */
    public int terminate() {
        process.destroy();
        return awaitExit();
    }

    public int awaitExit() {
        assertThat(io(() -> process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)))
                .as("exit")
                .isTrue();
        return process.exitValue();
    }

    /** Sends a signal, such as {@code STOP} or {@code CONT}. */
    public void signal(String name) {
        assertThat(io(() -> new ProcessBuilder("kill", "-" + name, Long.toString(pid()))
                        .start()
                        .waitFor()))
                .isZero();
    }

    /** Sends SIGKILL. */
    public ServerProcess kill() {
        if (process != null) {
            process.destroyForcibly();
            awaitExit();
        }
        return this;
    }

    @Override
    public void close() {
        kill();
    }

    private ProcessBuilder millrace(String main, List<String> options, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                // A killed process leaves its temporary files behind.
                "-Djava.io.tmpdir=" + directory.toAbsolutePath(),
                "-XX:+UseSerialGC",
                "-Xmx512m"));
        if (!Project.isLongRun()) {
            command.add("-XX:TieredStopAtLevel=1");
        }
        command.addAll(options);
        command.add(main);
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).directory(directory.toFile());
    }

    private static <T> T io(Callable<T> action) {
        try {
            return action.call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
