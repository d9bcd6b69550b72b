package dev.millrace.postgres;

import dev.millrace.failure.Code;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.spi.source.Source;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.postgresql.replication.LogSequenceNumber;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The replication slot that serves all of a database's sources. It is permanent only if the server bounds what it holds
 * back. Otherwise it is temporary, and goes with its connection.
 */
record ReplicationSlot(String name, boolean isShared) {
    private static final Logger LOG = LoggerFactory.getLogger(ReplicationSlot.class);

    /** A running Millrace reports to the server several times in this long. */
    private static final Duration SILENCE = Duration.ofSeconds(6);

    private static final Duration RELEASE_PATIENCE = Duration.ofSeconds(10);
    private static final Backoff RELEASE_POLL = Backoff.ofMillis(2, 100);

    /** @param confirmed -1 if the slot cannot be used again */
    record State(int holder, long confirmed) {}

    /** A slot's name is the whole server's, so it has the database's too. */
    static ReplicationSlot of(Connection connection, Source.Owner owner) throws SQLException {
        return new ReplicationSlot(
                "millrace_" + SqlNames.digest(owner.logId() + " " + databaseOf(connection)), owner.isShared());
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
        if (!isShared) {
            refuseRival(connection);
        }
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

    /** Drops the slot that a source had in another database, if this server has it and nobody uses it. */
    static void dropFormer(Connection connection, String former) throws SQLException {
        boolean isDropped = !Jdbc.rows(
                        Jdbc.prepare(
                                connection,
                                "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = ? AND NOT active",
                                former),
                        row -> true)
                .isEmpty();
        if (isDropped) {
            LOG.warn(
                    "A source's address now leads to another database, so its replication slot {} has been dropped. Drop any publication of Millrace's in the former database",
                    former);
        } else {
            LOG.warn(
                    "A source's address now leads to another database. Once no member follows the former one, drop its replication slot {}, if it has that, and any publication of Millrace's",
                    former);
        }
    }

    /**
     * Only one process can have an embedded log. So a session that uses the slot is either silent, and left over from an earlier connection, or belongs to a copy of the log.
     */
    private void refuseRival(Connection connection) throws SQLException {
        Set<String> replies = new HashSet<>();
        for (var wait = new Wait(SILENCE, RELEASE_POLL); !wait.isOver(); wait.pause()) {
            List<String> reply = Jdbc.rows(Jdbc.prepare(connection, """
       SELECT coalesce(reply_time::text, '') FROM pg_replication_slots LEFT JOIN pg_stat_replication ON pid = active_pid
       WHERE slot_name = ? AND active""", name), row -> row.getString(1));
            if (reply.isEmpty()) {
                return;
            }
            replies.addAll(reply);
            // The last report of a connection that has just been closed may still arrive.
            if (replies.size() > 2) {
                throw Code.UNAVAILABLE.failure(
                        "another Millrace, with a copy of this data directory, uses the replication slot " + name
                                + "; stop one of them, or give this one a new directory, restored from a backup");
            }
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
