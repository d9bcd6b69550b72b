package dev.millrace.postgres;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.failure.Service;
import java.io.FileNotFoundException;
import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Turns the driver's failures into one line that names the setting, the cause and the cure. */
record SqlFailures(@Nullable Service service, String subject) {
    static final String READ_ONLY = "25006";

    private static final String REJECTED = "08004";
    private static final String LOCK_TIMEOUT = "55P03";
    private static final String CANCELLED = "57014";
    private static final String DISK_FULL = "53100";
    private static final String NO_DATABASE = "3D000";
    private static final String NO_PRIVILEGE = "42501";
    private static final String BAD_LOGIN_CLASS = "28";

    SqlFailures(String setting, String server) {
        this(Service.valueOf(setting.toUpperCase(Locale.ROOT)), setting + ": " + server);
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

    static boolean isReadOnly(SQLException e) {
        return state(e).equals(READ_ONLY);
    }

    /** Returns whether a server that works rolled a transaction back because of what was in it. */
    static boolean isRefusedStatement(SQLException e) {
        return !state(e).isEmpty()
                && !isConnectionLost(e)
                && !(e instanceof SQLTransientConnectionException)
                && !Set.of(READ_ONLY, CANCELLED, DISK_FULL).contains(state(e));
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
        Throwable cause = e.getCause();
        boolean isDistrusted =
                cause instanceof SSLHandshakeException && cause.getCause() instanceof CertificateException;
        if (isDistrusted || cause instanceof FileNotFoundException) {
            return failure(Code.INVALID_CONFIGURATION, "cannot be verified", e, "check sslmode and sslrootcert");
        }
        return switch (state(e)) {
            case REJECTED ->
                failure(Code.INVALID_CONFIGURATION, "refused the connection", e, "check the password and sslmode");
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

    /** After the start, any failure may be temporary, so the caller should try again. */
    MillraceException inUse(SQLException e) {
        if (state(e).equals(DISK_FULL)) {
            return failure(Code.STORAGE_FULL, "has a full disk", e, "make room, and writing resumes");
        }
        if (isReadOnly(e)) {
            return failure(
                    Code.UNAVAILABLE, "is read-only", e, "give the primary's address, or wait for the failover to end");
        }
        if (isMissing(e) && service != null) {
            return failure(
                    Code.UNAVAILABLE,
                    "lacks a part of Millrace's schema",
                    e,
                    "wait for the restore to end, or restore it again with the members stopped");
        }
        if (state(e).equals(LOCK_TIMEOUT) || state(e).equals(CANCELLED)) {
            return failure(
                    Code.UNAVAILABLE,
                    "took too long",
                    e,
                    "try again, and if it lasts look in pg_stat_activity for a session that holds a lock");
        }
        return isConnectionLost(e) || state(e).isEmpty()
                ? failure(Code.UNAVAILABLE, "does not answer", e, "check that it runs as a primary and can be reached")
                : failure(Code.UNAVAILABLE, "failed a statement", e, "try again, and see the server's log if it lasts");
    }

    MillraceException notListening() {
        return unavailable("has not let Millrace LISTEN; check that it can be reached");
    }

    MillraceException noNotifications() {
        return unavailable("does not deliver notifications, as behind PgBouncer in transaction mode; "
                + "connect to it directly, or through a pool in session mode");
    }

    MillraceException unavailable(String fault) {
        return new MillraceException(Code.UNAVAILABLE, service, subject + " " + fault, null);
    }

    MillraceException misconfigured(String fault) {
        return Code.INVALID_CONFIGURATION.failure(subject + " " + fault);
    }

    MillraceException closed() {
        return Code.CLOSED.failure(subject + " has been disconnected; start Millrace again to use it");
    }

    private MillraceException failure(Code code, String fault, SQLException e, String cure) {
        // A pool's time-out carries the driver's reason as its cause. Lines after the first may quote values.
        Throwable reason = e.getCause() instanceof SQLException cause ? cause : e;
        String line = String.valueOf(reason.getMessage()).lines().findFirst().orElse("");
        return new MillraceException(code, service, subject + " " + fault + " (" + line + "); " + cure, e);
    }
}
