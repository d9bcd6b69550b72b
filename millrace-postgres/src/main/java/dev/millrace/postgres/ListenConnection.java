package dev.millrace.postgres;

import java.sql.SQLException;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/**
 * One connection that listens, and keeps checking that notifications arrive.
 *
 * <p>LISTEN succeeds behind a pooler in transaction mode, and on a server that writers have left, but nothing arrives. So
 * a probe is sent the way that writes go, through the pool. The listener sends nothing while it waits for that, since a
 * pooler might lend it the right session for a moment.
 */
final class ListenConnection {
    private static final int WAIT_MILLIS = 200;
    private static final long PROBE_EVERY_NANOS = TimeUnit.SECONDS.toNanos(3);

    /** Waits are counted and not timed, so that a pause of this process does not look like a lost probe. */
    private static final int SILENT_WAITS = 15;

    private final SqlDatabase database;
    private final String probeChannel;
    private final Consumer<String> onMessage;
    private final SqlSession session;
    private @Nullable String awaitedProbe;
    private int silentWaits;
    private long provedAt;

    ListenConnection(SqlDatabase database, String probeChannel, Consumer<String> onMessage) throws SQLException {
        this.database = database;
        this.probeChannel = probeChannel;
        this.onMessage = onMessage;
        this.session = database.occupy();
    }

    /**
     * Begins to listen, unless the probe is lost. The channel comes after the probe, or a pooler's other clients would be
     * sent its notifications.
     */
    boolean listen(String channel) throws SQLException {
        execute("LISTEN \"" + probeChannel + '"');
        sendProbe();
        while (awaitedProbe != null) {
            if (!receive()) {
                return false;
            }
        }
        execute("LISTEN \"" + channel + '"');
        return true;
    }

    /** Passes on what arrives within a moment, and returns false if notifications no longer arrive. */
    boolean receive() throws SQLException {
        if (awaitedProbe == null && System.nanoTime() - provedAt > PROBE_EVERY_NANOS) {
            // Servers and poolers may end a session that only ever receives.
            execute("SELECT 1");
            sendProbe();
        }
        PGNotification[] arrived =
                session.connection().unwrap(PGConnection.class).getNotifications(WAIT_MILLIS);
        for (PGNotification notification : arrived) {
            if (!notification.getName().equals(probeChannel)) {
                onMessage.accept(notification.getParameter());
            } else if (notification.getParameter().equals(awaitedProbe)) {
                awaitedProbe = null;
                provedAt = System.nanoTime();
            }
        }
        return awaitedProbe == null || arrived.length > 0 || ++silentWaits < SILENT_WAITS;
    }

    /** Gives the connection back as it was found. */
    void close() {
        try {
            execute("UNLISTEN *");
            session.close();
        } catch (SQLException e) {
            abort();
        }
    }

    void abort() {
        try (session) {
            session.abort();
        } catch (SQLException alreadyBroken) {
            // That was the aim.
        }
    }

    private void sendProbe() throws SQLException {
        String probe = UUID.randomUUID().toString();
        database.attempt(connection ->
                Jdbc.rows(SqlTable.prepare(connection, "SELECT pg_notify(?, ?)", probeChannel, probe), row -> 1));
        awaitedProbe = probe;
        silentWaits = 0;
    }

    private void execute(String sql) throws SQLException {
        Jdbc.execute(session.connection(), sql);
    }
}
