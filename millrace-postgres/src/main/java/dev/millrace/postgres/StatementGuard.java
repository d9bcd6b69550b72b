package dev.millrace.postgres;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives each statement a time-out on the server, and refuses the answers of a read-only server.
 *
 * <p>A backend that waits for a lock does not notice that its client has given up, so the server must end the wait before
 * the client does. And a server that takes no writes has been replaced by another, or lags behind one.
 *
 * <p>A session's settings would not do: behind a pooler they reach other clients and miss this one, and an application's
 * pool is not Millrace's to change. So one more query goes ahead of each statement, in the same round trip and
 * transaction. Wrapping the connection leaves no statement to be forgotten.
 */
final class StatementGuard {
    private static final Set<String> EXECUTIONS = Set.of("execute", "executeQuery", "executeUpdate");

    private StatementGuard() {}

    /** Returns a connection that guards what is run on it in autocommit. */
    static Connection around(Connection connection) {
        return proxy(Connection.class, (self, method, arguments) -> {
            if (method.getName().equals("createStatement") && connection.getAutoCommit()) {
                return guarded(Statement.class, connection.createStatement(), prefix(connection));
            }
            // A procedure cannot commit after another statement. It writes, and sets a time-out for its locks.
            if (method.getName().equals("prepareStatement")
                    && connection.getAutoCommit()
                    && arguments[0] instanceof String sql
                    && !sql.startsWith("CALL ")) {
                String prefix = prefix(connection);
                return guarded(PreparedStatement.class, connection.prepareStatement(prefix + sql), prefix);
            }
            return forward(connection, method, arguments);
        });
    }

    /** Guards the transaction that is about to begin. It takes no snapshot, so the isolation level can still be set. */
    static void begin(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            long millis = timeoutMillis(connection);
            statement.execute("SHOW transaction_read_only; SET LOCAL statement_timeout = " + millis
                    + "; SET LOCAL lock_timeout = " + millis);
            checkWritable(statement);
        }
    }

    /** A commit can wait for a lock too, as for NOTIFY's, and by then the statement's time-out has ended. */
    private static String prefix(Connection connection) throws SQLException {
        long millis = timeoutMillis(connection);
        return "SELECT current_setting('transaction_read_only'), set_config('statement_timeout', '" + millis
                + "', true), set_config('lock_timeout', '" + millis + "', true); ";
    }

    private static long timeoutMillis(Connection connection) throws SQLException {
        return connection.getNetworkTimeout() * 4L / 5;
    }

    private static <S extends Statement> S guarded(Class<S> type, S statement, String prefix) {
        return proxy(type, (self, method, arguments) -> {
            if (!EXECUTIONS.contains(method.getName())) {
                return forward(statement, method, arguments);
            }
            if (statement instanceof PreparedStatement prepared) {
                prepared.execute();
            } else {
                statement.execute(prefix + arguments[0]);
            }
            checkWritable(statement);
            boolean hasRows = statement.getMoreResults();
            return switch (method.getName()) {
                case "executeQuery" -> statement.getResultSet();
                case "executeUpdate" -> statement.getUpdateCount();
                default -> hasRows;
            };
        });
    }

    private static void checkWritable(Statement statement) throws SQLException {
        ResultSet row = statement.getResultSet();
        row.next();
        if (row.getString(1).equals("on")) {
            throw new SQLException("transaction_read_only is on", SqlFailures.READ_ONLY);
        }
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(StatementGuard.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private static @Nullable Object forward(Object target, Method method, Object @Nullable [] arguments)
            throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
        }
    }
}
