package dev.millrace.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** One connection to a source's database, set up so that rows read the same everywhere and no statement outlasts its client for long. */
final class SourceSession implements AutoCloseable {
    static final int STATEMENT_SECONDS = 300;

    /** With {@code row_security} off, a policy makes a read fail instead of hiding rows. */
    private static final String SETTINGS = """
            SET TimeZone = 'UTC'; SET IntervalStyle = 'postgres'; SET extra_float_digits = 3; SET bytea_output = 'hex';
            SET standard_conforming_strings = on; SET row_security = off; SET jit = off; SET synchronous_commit = local;
            SET default_transaction_isolation = 'read committed'; SET default_transaction_read_only = off;
            SET statement_timeout = '%ds'; SET lock_timeout = '60s'; SET idle_in_transaction_session_timeout = '60s';
            SET tcp_user_timeout = '60s'; SET wal_sender_timeout = '60s'
            """.formatted(STATEMENT_SECONDS);

    private static final int OLDEST_VERSION = 13;

    /** Work with the connection that has no result. */
    interface SqlAction {
        void run(Connection connection) throws SQLException;
    }

    private final Connection connection;
    private final SqlFailures failures;

    SourceSession(DataSource settings, SqlFailures failures) {
        this.failures = failures;
        try {
            this.connection = settings.getConnection();
        } catch (SQLException e) {
            throw SqlFailures.state(e).equals("42501")
                    ? failures.misconfigured(
                            "refused the connection; grant the user CONNECT on the database, and REPLICATION")
                    : failures.atStart(e);
        }
        try {
            if (call(open -> open.getMetaData().getDatabaseMajorVersion()) < OLDEST_VERSION) {
                throw failures.misconfigured("is too old; a source needs version " + OLDEST_VERSION + " or later");
            }
            run(open -> Jdbc.execute(open, SETTINGS));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Returns whether a statement failed because of a value, which the server's message would quote. */
    static boolean isBadValue(SQLException e) {
        return SqlFailures.state(e).startsWith("22") || SqlFailures.state(e).equals("23514");
    }

    <T> T call(SqlDatabase.SqlWork<T> work) {
        try {
            return work.run(connection);
        } catch (SQLException e) {
            if (isBadValue(e)) {
                throw failures.unavailable("cannot read a row (SQLSTATE " + e.getSQLState()
                        + "); see the server's log, and check that `where` works for every row");
            }
            throw failures.inUse(e);
        }
    }

    void run(SqlAction action) {
        call(open -> {
            action.run(open);
            return true;
        });
    }

    /** Runs work that should be quick, so that a server that has stopped answering is noticed soon. */
    <T> T briefly(SqlDatabase.SqlWork<T> work) {
        return call(open -> {
            int usual = open.getNetworkTimeout();
            open.setNetworkTimeout(Runnable::run, 2_000 * SqlDatabase.REPLY_SECONDS);
            T result = work.run(open);
            open.setNetworkTimeout(Runnable::run, usual);
            return result;
        });
    }

    SqlFailures failures() {
        return failures;
    }

    /** Any thread may call this. */
    void abort() {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException alreadyBroken) {
            // That was the aim.
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            abort();
        }
    }
}
