package dev.millrace.postgres;

import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.spi.source.Source;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
import org.postgresql.replication.LogSequenceNumber;

/**
 * The replication slot that serves all of a database's sources. It is permanent only if the server bounds what it holds
 * back. Otherwise it is temporary, and goes with its connection.
 */
record ReplicationSlot(String name) {
    private static final Duration RELEASE_PATIENCE = Duration.ofSeconds(10);
    private static final Backoff RELEASE_POLL = Backoff.ofMillis(2, 100);

    /** @param confirmed -1 if the slot cannot be used again */
    record State(int holder, long confirmed) {}

    /** A slot's name is the whole server's, so it has the database's too. */
    static ReplicationSlot of(Connection connection, Source.Owner owner) throws SQLException {
        return new ReplicationSlot("millrace_" + SqlNames.digest(owner.logId() + " " + databaseOf(connection)));
    }

    /** Returns an id that a standby shares with its primary. */
    static String databaseOf(Connection connection) throws SQLException {
        return Jdbc.rows(
                        connection.prepareStatement(
                                "SELECT 'postgresql ' || system_identifier || ' ' || d.oid FROM pg_control_system(), pg_database d WHERE datname = current_database()"),
                        row -> row.getString(1))
                .get(0);
    }

    Optional<State> state(Connection connection) throws SQLException {
        return Jdbc.rows(Jdbc.prepare(connection, """
                SELECT coalesce(active_pid, 0), CASE WHEN NOT temporary AND restart_lsn IS NOT NULL AND wal_status <> 'lost'
                  THEN coalesce(confirmed_flush_lsn - '0/0', -1) ELSE -1 END::bigint
                FROM pg_replication_slots WHERE slot_name = ?""", name), row -> new State(row.getInt(1), row.getLong(2))).stream()
                .findFirst();
    }

    /** Ends the session that uses the slot, which is that of a member that has been replaced, and returns what is left. */
    Optional<State> free(Connection connection) throws SQLException {
        for (var wait = new Wait(RELEASE_PATIENCE, RELEASE_POLL); ; wait.pause()) {
            Optional<State> state = state(connection);
            if (state.isEmpty() || state.get().holder == 0) {
                return state;
            }
            if (wait.isOver()) {
                throw new SQLException("the replication slot " + name + " is in use", "55006");
            }
            Jdbc.rows(Jdbc.prepare(connection, "SELECT pg_terminate_backend(?)", state.get().holder), row -> true);
        }
    }

    void drop(Connection connection) throws SQLException {
        if (free(connection).isPresent()) {
            Jdbc.rows(Jdbc.prepare(connection, "SELECT pg_drop_replication_slot(?)", name), row -> true);
        }
    }

    /** Creates the slot, once the transactions that are open have ended, and returns where it begins. */
    long create(Connection replication, boolean isKept) throws SQLException {
        try (Statement statement = replication.createStatement();
                ResultSet row = statement.executeQuery("CREATE_REPLICATION_SLOT " + name + (isKept ? "" : " TEMPORARY")
                        + " LOGICAL pgoutput NOEXPORT_SNAPSHOT")) {
            row.next();
            return LogSequenceNumber.valueOf(row.getString("consistent_point")).asLong();
        }
    }
}
