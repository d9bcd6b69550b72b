package dev.millrace.postgres;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.millrace.backend.Deployment;
import dev.millrace.failure.MillraceException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** A deployment's schema in a PostgreSQL database, and the connections to it. Every call ends within a bounded time. */
final class SqlDatabase implements AutoCloseable {
    static final int CONNECT_SECONDS = 5;
    static final int REPLY_SECONDS = 15;
    private static final int POOL_SIZE = 10;

    /** Work with a connection, which must not outlive it. */
    @FunctionalInterface
    interface SqlWork<T> {
        T run(Connection connection) throws SQLException;
    }

    private final DataSource pool;
    private final DataSource lasting;
    private final @Nullable HikariDataSource ownPool;
    private final SqlFailures failures;
    private final String schema;
    private volatile boolean isClosed;

    private SqlDatabase(
            DataSource lasting, @Nullable HikariDataSource ownPool, SqlFailures failures, Deployment deployment) {
        this.pool = ownPool == null ? lasting : ownPool;
        this.lasting = lasting;
        this.ownPool = ownPool;
        this.failures = failures;
        this.schema = "millrace_" + deployment.name();
    }

    /** Connects with a pool of its own. */
    static SqlDatabase connect(PostgresAddress address, Deployment deployment) {
        var failures = new SqlFailures(address.setting(), "PostgreSQL at " + address.hosts());
        // The pool would hide a wrong password behind its time-out.
        try (Connection first = address.source().getConnection()) {
            if (isBehindPooler(first)) {
                // The next transaction may get a session that lacks a prepared statement, or has another of its name.
                address.source().setPrepareThreshold(0);
            }
        } catch (SQLException e) {
            throw failures.atStart(e);
        }
        var config = new HikariConfig();
        config.setDataSource(address.source());
        config.setPoolName("millrace " + address.setting());
        config.setMaximumPoolSize(POOL_SIZE);
        config.setMinimumIdle(1);
        config.setConnectionTimeout(CONNECT_SECONDS * 1000L);
        config.setValidationTimeout(CONNECT_SECONDS * 500L);
        config.setInitializationFailTimeout(-1);
        config.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        return new SqlDatabase(address.source(), new HikariDataSource(config), failures, deployment);
    }

    /** A pooler cannot tell its client the process id of a session that it has yet to choose. */
    private static boolean isBehindPooler(Connection connection) throws SQLException {
        int session = Jdbc.rows(connection.prepareStatement("SELECT pg_backend_pid()"), row -> row.getInt(1))
                .get(0);
        return session != connection.unwrap(PGConnection.class).getBackendPID();
    }

    /** Uses an application's pool, which closing leaves open. */
    static SqlDatabase borrow(String setting, DataSource pool, Deployment deployment) {
        return new SqlDatabase(pool, null, new SqlFailures(setting, "the application's PostgreSQL"), deployment);
    }

    /** Hands this database to a store's constructor, and closes it if that fails. */
    <S> S handTo(Function<SqlDatabase, S> store) {
        try {
            return store.apply(this);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Returns the schema's name, unquoted. It has at most 57 characters, and no quote among them. */
    String schema() {
        return schema;
    }

    /** Puts the quoted name of the schema wherever a statement says {@code $schema}. */
    String sql(String template) {
        return template.replace("$schema", '"' + schema + '"');
    }

    /** Runs work whose every statement commits by itself. */
    <T> T call(SqlWork<T> work) {
        try {
            return attempt(work);
        } catch (SQLException e) {
            throw translate(e);
        }
    }

    /** As {@link #call}, but leaves a failure to the caller. */
    <T> T attempt(SqlWork<T> work) throws SQLException {
        checkOpen();
        try (SqlSession session = SqlSession.from(pool)) {
            return runOrLeave(session, work);
        } catch (SQLException e) {
            // What is wrong with this connection is probably wrong with the others, and each would fail one more call.
            if (ownPool != null && (SqlFailures.isHangUp(e) || SqlFailures.isReadOnly(e))) {
                ownPool.getHikariPoolMXBean().softEvictConnections();
            }
            throw e;
        }
    }

    /** After a failover, only a new connection finds the server that the host name now points to. */
    private static <T> T runOrLeave(SqlSession session, SqlWork<T> work) throws SQLException {
        try {
            return work.run(session.connection());
        } catch (SQLException e) {
            if (SqlFailures.isReadOnly(e)) {
                session.abort();
            }
            throw e;
        }
    }

    /** Returns a connection to keep for long, which is therefore none of Millrace's own pool. */
    SqlSession occupy() throws SQLException {
        checkOpen();
        return SqlSession.from(lasting);
    }

    MillraceException translate(SQLException e) {
        checkOpen();
        return failures.inUse(e);
    }

    SqlFailures failures() {
        return failures;
    }

    @Override
    public void close() {
        isClosed = true;
        if (ownPool != null) {
            ownPool.close();
        }
    }

    /** Runs work in one transaction, which is rolled back if the work throws. */
    static <T> T inTransaction(Connection connection, SqlWork<T> work) throws SQLException {
        connection.setAutoCommit(false);
        try {
            StatementGuard.begin(connection);
            T result = work.run(connection);
            connection.commit();
            connection.setAutoCommit(true);
            return result;
        } catch (SQLException | RuntimeException | Error e) {
            try {
                connection.rollback();
                connection.setAutoCommit(true);
            } catch (SQLException connectionIsLost) {
                e.addSuppressed(connectionIsLost);
            }
            throw e;
        }
    }

    private void checkOpen() {
        if (isClosed) {
            throw failures.closed();
        }
    }
}
