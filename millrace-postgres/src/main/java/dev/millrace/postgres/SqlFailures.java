package dev.millrace.postgres;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Objects;
import java.util.Set;

/** Turns the driver's failures into one line that names the setting, the cause and the cure. */
final class SqlFailures {
    private static final String DISK_FULL = "53100";
    private static final String NO_DATABASE = "3D000";
    private static final String NO_PRIVILEGE = "42501";
    private static final String BAD_LOGIN_CLASS = "28";

    private final String subject;

    SqlFailures(String setting, String server) {
        this.subject = setting + ": " + server;
    }

    /** Returns whether the connection broke or was ended, so that a commit on it may or may not have happened. */
    private static boolean isConnectionLost(SQLException e) {
        return state(e).startsWith("08") || state(e).startsWith("57P");
    }

    /** Tells a broken connection from a time-out, after which a second try would only double the wait. */
    static boolean isHangUp(SQLException e) {
        return isConnectionLost(e)
                && !(e instanceof SQLTransientConnectionException)
                && !(e.getCause() instanceof SocketTimeoutException);
    }

    /** Returns whether the schema, or a table or routine of it, is not there. */
    static boolean isMissing(SQLException e) {
        return Set.of("3F000", "42P01", "42883").contains(state(e));
    }

    static String state(SQLException e) {
        return Objects.requireNonNullElse(e.getSQLState(), "");
    }

    /** At the start, a refusal is the configuration's fault. */
    MillraceException atStart(SQLException e) {
        if (state(e).startsWith(BAD_LOGIN_CLASS)) {
            return failure(Code.INVALID_CONFIGURATION, "refused the login", e, "check the user and the password");
        }
        return switch (state(e)) {
            case NO_DATABASE ->
                failure(Code.INVALID_CONFIGURATION, "lacks the database", e, "create it, or name another");
            case NO_PRIVILEGE ->
                failure(
                        Code.INVALID_CONFIGURATION,
                        "refused",
                        e,
                        "grant the user CREATE on the database or the schema");
            default -> inUse(e);
        };
    }

    /** Later on, whatever is wrong may pass, so the caller is to try again. */
    MillraceException inUse(SQLException e) {
        if (state(e).equals(DISK_FULL)) {
            return failure(Code.STORAGE_FULL, "has a full disk", e, "make room, and writing resumes");
        }
        return isConnectionLost(e) || state(e).isEmpty()
                ? failure(Code.UNAVAILABLE, "does not answer", e, "check that it runs and can be reached")
                : failure(Code.UNAVAILABLE, "failed a statement", e, "try again, and see the server's log if it lasts");
    }

    MillraceException misconfigured(String fault) {
        return new MillraceException(Code.INVALID_CONFIGURATION, subject + " " + fault);
    }

    MillraceException closed() {
        return new MillraceException(Code.CLOSED, subject + " has been disconnected; start Millrace again to use it");
    }

    private MillraceException failure(Code code, String fault, SQLException e, String cure) {
        // A pool's time-out carries the driver's reason as its cause. Lines after the first may quote values.
        Throwable reason = e.getCause() instanceof SQLException cause ? cause : e;
        String line = String.valueOf(reason.getMessage()).lines().findFirst().orElse("");
        return new MillraceException(code, subject + " " + fault + " (" + line + "); " + cure, e);
    }
}
