package dev.millrace.testsupport;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** A PostgreSQL server of a test's own, on loopback, for tests that stop, copy or promote one. */
public final class PostgresServer implements AutoCloseable {
    private static final String INSTALLATIONS = "/usr/lib/postgresql";

    private final Path programs = findPrograms();
    private final ServerHome home = new ServerHome();
    private final int port = Ports.free();
    private final Thread stopAtExit = new Thread(this::stop);

    private PostgresServer() {
        Runtime.getRuntime().addShutdownHook(stopAtExit);
    }

    /** Starts an empty server, or skips the test if PostgreSQL is not installed. */
    public static PostgresServer create() {
        var server = new PostgresServer();
        server.run("initdb", "-D", "data", "-U", "millrace", "-E", "UTF8", "--locale=C", "--auth=trust", "--no-sync");
        server.start();
        return server;
    }

    /** Starts an empty server whose tables can be followed. */
    public static PostgresServer logical() {
        PostgresServer server = create();
        server.sql("ALTER SYSTEM SET wal_level = logical");
        server.stop();
        server.start();
        return server;
    }

    /** Returns the address as {@code millrace.yaml} and libpq take it. */
    public String address() {
        return "postgresql://millrace:millrace-test@127.0.0.1:" + port + "/postgres";
    }

    public int port() {
        return port;
    }

    /** Starts the server again after {@link #stop}, on the same port. */
    public void start() {
        String options = "-p " + port + " -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"
                + " -c shared_buffers=16MB";
        run("pg_ctl", "start", "--wait", "-D", "data", "-l", "log", "-o", options);
    }

    /** Stops the server as a crash would, if it runs. */
    public void stop() {
        if (Files.exists(home.resolve("data/postmaster.pid"))) {
            run("pg_ctl", "stop", "--wait", "-D", "data", "--mode=immediate");
        }
    }

    /** Runs statements in one transaction, and returns the rows of their results, one a line. */
    public String sql(String statements) {
        return run("psql", "-XqAt", "-d", address(), "-c", statements).strip();
    }

    /** Changes a setting for all sessions, those that are open too, and returns once a new session has it. */
    public void set(String setting, String value) {
        sql("ALTER SYSTEM SET " + setting + " = '" + value + "'");
        sql("SELECT pg_reload_conf()");
        awaitTrue("current_setting('" + setting + "') = '" + value + "'");
    }

    /** Waits until an SQL condition holds. */
    public void awaitTrue(String condition) {
        await(condition)
                .pollDelay(Duration.ZERO)
                .atMost(Duration.ofMinutes(1))
                .until(() -> sql("SELECT " + condition).equals("t"));
    }

    /** Starts a copy of this server that follows it by asynchronous streaming. The caller closes it. */
    public PostgresServer standby() {
        var standby = new PostgresServer();
        standby.run("pg_basebackup", "-d", address(), "-D", "data", "--write-recovery-conf", "--checkpoint=fast", "-N");
        standby.start();
        return standby;
    }

    /** Waits until this standby has replayed all that its primary has committed. */
    public void awaitReplayOf(PostgresServer primary) {
        awaitTrue("pg_last_wal_replay_lsn() >= '" + primary.sql("SELECT pg_current_wal_flush_lsn()") + "'");
    }

    /** Makes this standby miss whatever its primary commits from now on. */
    public void stopReceiving() {
        set("primary_conninfo", "");
        awaitTrue("NOT EXISTS (SELECT FROM pg_stat_activity WHERE backend_type = 'walreceiver')");
    }

    /** Makes this standby a primary, on a new timeline. */
    public void promote() {
        run("pg_ctl", "promote", "--wait", "-D", "data");
    }

    /** Returns the database as {@code pg_dump} writes it. */
    public String dump(String... options) {
        return run(
                "pg_dump",
                Stream.concat(Stream.of("-d", address()), Stream.of(options)).toArray(String[]::new));
    }

    /** Runs a {@link #dump} in the database as it is. */
    public void load(String dump) {
        run(
                "psql",
                "-Xq",
                "--set=ON_ERROR_STOP=1",
                "-d",
                address(),
                "-f",
                home.write("dump.sql", dump).toString());
    }

    /**
     * Starts a {@code pg_dump} whose output nobody reads. If the database is larger than a pipe, it keeps its locks
     * until the caller reads that output or destroys the process.
     */
    public Process startDump() {
        try {
            return home.command(programs.resolve("pg_dump"), "-d", address()).start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Replaces the database with a {@link #dump}, ending its sessions. */
    public void restore(String dump) {
        String other = address().replaceFirst("/postgres$", "/template1");
        run("psql", "-Xq", "-d", other, "-c", "CREATE DATABASE restored");
        run(
                "psql",
                "-Xq",
                "--set=ON_ERROR_STOP=1",
                "-d",
                address().replaceFirst("/postgres$", "/restored"),
                "-f",
                home.write("dump.sql", dump).toString());
        run(
                "psql",
                "-Xq",
                "--set=ON_ERROR_STOP=1",
                "-d",
                other,
                "-c",
                "DROP DATABASE postgres WITH (FORCE)",
                "-c",
                "ALTER DATABASE restored RENAME TO postgres");
    }

    @Override
    public void close() {
        stop();
        Runtime.getRuntime().removeShutdownHook(stopAtExit);
        home.delete();
    }

    private String run(String program, String... arguments) {
        return home.run(programs.resolve(program), arguments);
    }

    private static Path findPrograms() {
        Optional<Path> newest = Stream.ofNullable(new File(INSTALLATIONS).listFiles())
                .flatMap(Arrays::stream)
                .filter(version -> new File(version, "bin/initdb").exists())
                .max(Comparator.comparingDouble(version -> Double.parseDouble(version.getName())))
                .map(version -> version.toPath().resolve("bin"));
        assumeTrue(newest.isPresent(), "PostgreSQL is not installed in " + INSTALLATIONS);
        return newest.orElseThrow();
    }
}
