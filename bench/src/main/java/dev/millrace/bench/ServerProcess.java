package dev.millrace.bench;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** {@code millrace serve} with the jq view of the orders, in a process of its own and a heap of 1 GiB. */
final class ServerProcess implements AutoCloseable {
    static final String READY = "/health/ready";

    private final Process process;
    private final Http http;

    /** Returns once the server is ready. */
    ServerProcess(Path directory) throws Exception {
        this(directory, READY, 200);
    }

    /** Returns once a path answers with a status. */
    ServerProcess(Path directory, String path, int status) throws Exception {
        Path configuration =
                Files.writeString(directory.resolve("millrace.yaml"), "views: {orders: " + Orders.DEFINITION + "}\n");
        int port;
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        http = new Http("http://127.0.0.1:" + port);
        process = start("serve", "--config", configuration.toString(), "--port", Integer.toString(port));
        Run.await(() -> !process.isAlive() || http.status(path) == status, 10);
        Run.check(process.isAlive() ? 1 : 0, 1, "servers running");
    }

    Http http() {
        return http;
    }

    /** Imports a file through the command line, and waits until it is folded. */
    void importAndFold(Path file) throws IOException, InterruptedException {
        Run.check(start("import", file.toString(), "--url", http.url()).waitFor(), 0, "the exit code of the import");
        http.send("GET", "/views/orders/documents/order-0?after=head&wait=30m", "");
    }

    /** Reads a document on the command line, with the options that the launcher gives a short command. */
    void getByCommand() throws IOException, InterruptedException {
        Process command = new ProcessBuilder(Main.java(
                        List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
                        dev.millrace.server.cli.Main.class,
                        List.of("get", "orders", "order-0", "--url", http.url())))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        Run.check(command.waitFor(), 0, "the exit code of the command");
    }

    Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }

    private static Process start(String... arguments) throws IOException {
        return new ProcessBuilder(Main.java(List.of("-Xmx1g"), dev.millrace.server.cli.Main.class, List.of(arguments)))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
    }
}
