package dev.millrace.postgres;

import static org.awaitility.Awaitility.await;

import dev.millrace.backend.Deployment;
import dev.millrace.internal.log.EventLog;
import dev.millrace.spi.log.LogStore;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Servers;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.postgresql.PGConnection;

/** A fresh deployment on the test server, which is dropped after the test. */
final class LogServer implements AfterEachCallback {
    final Deployment deployment = Deployments.fresh(Path.of("unused"));
    final String schema = "millrace_" + deployment.name();

    private final List<EventLog> logs = new CopyOnWriteArrayList<>();

    String address() {
        return Servers.POSTGRES.address();
    }

    LogStore store(String address) {
        return new PostgresLogBackend().at(address).open(deployment);
    }

    EventLog log() {
        return log(store(address()));
    }

    EventLog log(LogStore store) {
        var log = new EventLog(store, InstantSource.system(), new SimpleMeterRegistry());
        logs.add(log);
        return log;
    }

    Connection connect() throws SQLException {
        return new PostgresAddress("log", address()).source().getConnection();
    }

    /** Runs statements in which {@code $schema} stands for the deployment's, and returns the first value, if any. */
    long run(String sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            if (!statement.execute(sql.replace("$schema", schema))) {
                return 0;
            }
            ResultSet row = statement.getResultSet();
            return row.next() ? row.getLong(1) : 0;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Makes the commit of an append to the stream {@code held} wait until {@link Hold#close}. */
    Hold holdCommits() throws SQLException {
        run("""
            CREATE FUNCTION $schema.hold() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS
              'BEGIN PERFORM pg_advisory_xact_lock(hashtext(TG_TABLE_SCHEMA)); RETURN NULL; END';
            CREATE CONSTRAINT TRIGGER hold AFTER INSERT ON $schema.log_events DEFERRABLE INITIALLY DEFERRED
              FOR EACH ROW WHEN (NEW.stream = 'held') EXECUTE FUNCTION $schema.hold()""");
        return new Hold(connect());
    }

    @Override
    public void afterEach(ExtensionContext context) {
        logs.forEach(EventLog::close);
        run("DROP SCHEMA IF EXISTS $schema CASCADE");
    }

    final class Hold implements AutoCloseable {
        private final Connection connection;
        private final int pid;

        private Hold(Connection connection) throws SQLException {
            this.connection = connection;
            this.pid = connection.unwrap(PGConnection.class).getBackendPID();
            connection.createStatement().execute("SELECT pg_advisory_lock(hashtext('" + schema + "'))");
        }

        void awaitCommit() {
            awaitAny(blockedBy("SELECT " + pid));
        }

        void awaitAppendBehindIt() {
            awaitAny(blockedBy(blockedBy("SELECT " + pid)));
        }

        private void awaitAny(String pids) {
            await().atMost(Duration.ofMinutes(1)).until(() -> run(pids) > 0);
        }

        private static String blockedBy(String pids) {
            return "SELECT pid FROM pg_stat_activity WHERE pg_blocking_pids(pid) && ARRAY(" + pids + ")";
        }

        void release() throws SQLException {
            connection.close();
        }

        @Override
        public void close() throws SQLException {
            release();
        }
    }
}
