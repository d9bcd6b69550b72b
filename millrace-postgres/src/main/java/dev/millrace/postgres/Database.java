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

/** A deployment's schema in a PostgreSQL database, and the connections to it. Every call ends within a bounded time. */
final class Database implements AutoCloseable {
    static final int CONNECT_SECONDS = 5;
    static final int REPLY_SECONDS = 15;
    private static final int POOL_SIZE = 10;

    /** Work with a connection, which must not outlive it. */
    @FunctionalInterface
    interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    private final DataSource pool;
    private final DataSource lasting;
    private final @Nullable HikariDataSource ownPool;
    private final SqlFailures failures;
    private final String schema;
    private volatile boolean isClosed;

    private Database(
            DataSource lasting, @Nullable HikariDataSource ownPool, SqlFailures failures, Deployment deployment) {
        this.pool = ownPool == null ? lasting : ownPool;
        this.lasting = lasting;
        this.ownPool = ownPool;
        this.failures = failures;
        this.schema = "millrace_" + deployment.name();
    }

    /** Connects with a pool of its own. */
    static Database connect(PostgresAddress address, Deployment deployment) {
        var failures = new SqlFailures(address.setting(), "PostgreSQL at " + address.hosts());
        try {
            // The pool would hide a wrong password behind its time-out.
            address.source().getConnection().close();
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
        return new Database(address.source(), new HikariDataSource(config), failures, deployment);
    }

    /** Uses an application's pool, which closing leaves open. */
    static Database borrow(String setting, DataSource pool, Deployment deployment) {
        return new Database(pool, null, new SqlFailures(setting, "the application's PostgreSQL"), deployment);
    }

    /** Hands this database to a store's constructor, and closes it if that fails. */
    <S> S handTo(Function<Database, S> store) {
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
    <T> T call(Work<T> work) {
        try {
            return attempt(work);
        } catch (SQLException e) {
            throw translate(e);
        }
    }

    /** As {@link #call}, but leaves a failure to the caller. */
    <T> T attempt(Work<T> work) throws SQLException {
        checkOpen();
        try (Connection connection = pool.getConnection()) {
            return ownPool == null ? asGuest(connection, work) : work.run(connection);
        } catch (SQLException e) {
            // Whatever ended this connection has probably ended the others, and each would fail one more call.
            if (ownPool != null && SqlFailures.isHangUp(e)) {
                ownPool.getHikariPoolMXBean().softEvictConnections();
            }
            throw e;
        }
    }

    /** As {@link #attempt}, for work that keeps its connection for long, and so takes none from Millrace's own pool. */
    <T> T occupy(Work<T> work) throws SQLException {
        checkOpen();
        try (Connection connection = lasting.getConnection()) {
            return asGuest(connection, work);
        }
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
    static <T> T inTransaction(Connection connection, Work<T> work) throws SQLException {
        connection.setAutoCommit(false);
        try {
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

    /** Sets a connection up as Millrace needs it, and leaves it as it was found. */
    private static <T> T asGuest(Connection connection, Work<T> work) throws SQLException {
        boolean autoCommit = connection.getAutoCommit();
        int timeout = connection.getNetworkTimeout();
        connection.setNetworkTimeout(Runnable::run, timeout == 0 ? REPLY_SECONDS * 1000 : timeout);
        connection.setAutoCommit(true);
        try {
            return work.run(connection);
        } finally {
            if (!connection.isClosed()) {
                connection.setAutoCommit(autoCommit);
                connection.setNetworkTimeout(Runnable::run, timeout);
            }
        }
    }

    private void checkOpen() {
        if (isClosed) {
            throw failures.closed();
        }
    }
}
