package dev.millrace.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** A connection set up as Millrace needs it, which goes back to its pool as it was found. */
final class SqlSession implements AutoCloseable {
    private final Connection connection;
    private final boolean autoCommit;
    private final int timeoutMillis;

    private SqlSession(Connection connection) throws SQLException {
        this.connection = connection;
        this.autoCommit = connection.getAutoCommit();
        this.timeoutMillis = connection.getNetworkTimeout();
        if (timeoutMillis == 0) {
            connection.setNetworkTimeout(Runnable::run, SqlDatabase.REPLY_SECONDS * 1000);
        }
        if (!autoCommit) {
            connection.setAutoCommit(true);
        }
    }

    static SqlSession from(DataSource source) throws SQLException {
        Connection connection = source.getConnection();
        try {
            return new SqlSession(connection);
        } catch (SQLException | RuntimeException e) {
            try (connection) {
                throw e;
            }
        }
    }

    /** Returns the connection, with a {@link StatementGuard} around it. */
    Connection connection() {
        return StatementGuard.around(connection);
    }

    /** Breaks the connection without waiting for the server, so that no pool hands it out again. */
    void abort() throws SQLException {
        connection.abort(Runnable::run);
    }

    @Override
    public void close() throws SQLException {
        try (connection) {
            if (!connection.isClosed() && !autoCommit) {
                connection.setAutoCommit(false);
            }
            if (!connection.isClosed() && timeoutMillis == 0) {
                connection.setNetworkTimeout(Runnable::run, 0);
            }
        }
    }
}
