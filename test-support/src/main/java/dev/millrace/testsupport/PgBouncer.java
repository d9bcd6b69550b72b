package dev.millrace.testsupport;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A real PgBouncer on loopback, with its default settings but for the mode. */
public final class PgBouncer implements AutoCloseable {
    private static final Path PROGRAM = Path.of("/usr/sbin/pgbouncer");

    private final ServerHome home;
    private final int port = Ports.free();
    private final String address;
    private final String settings;
    private final Process process;

    /**
     * Starts it before the server of an address, or skips the test if it is not installed.
     *
     * @param mode {@code session} or {@code transaction}
     */
    public PgBouncer(String serverAddress, String mode) {
        assumeTrue(Files.exists(PROGRAM), PROGRAM + " is not installed");
        URI server = URI.create(serverAddress);
        address = "postgresql://" + server.getRawUserInfo() + "@127.0.0.1:" + port + server.getRawPath();
        home = new ServerHome();
        home.write("users", '"' + server.getUserInfo().replaceFirst(":", "\" \"") + "\"\n");
        settings = """
                [databases]
                * = host=%s port=%d
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = scram-sha-256
                auth_file = users
                """.formatted(server.getHost(), server.getPort(), port);
        home.write("pgbouncer.ini", settings + "pool_mode = " + mode + "\n");
        try {
            process = home.command(PROGRAM, "pgbouncer.ini")
                    .redirectErrorStream(true)
                    .redirectOutput(home.resolve("log").toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .untilAsserted(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
    }

    public String address() {
        return address;
    }

    public int port() {
        return port;
    }

    /** Changes the mode while the clients stay connected. */
    public void setMode(String mode) {
        home.write("pgbouncer.ini", settings + "pool_mode = " + mode + "\n");
        home.run(Path.of("sh"), "-c", "kill -HUP " + process.pid());
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        home.delete();
    }
}
