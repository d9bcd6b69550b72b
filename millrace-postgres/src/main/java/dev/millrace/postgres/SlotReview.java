package dev.millrace.postgres;

import java.sql.Connection;
import java.sql.SQLException;

/**
 * What a feed checks of the server every second.
 *
 * @param isBounded whether the server limits what a slot holds back
 * @param takesAnyStandby whether the server would take a slot's confirmation for a synchronous standby's
 * @param holdsTooMuch whether the slot keeps more than twice the WAL that the server would keep anyway, and over 1 GiB
 */
record SlotReview(long flushed, boolean isBounded, boolean takesAnyStandby, int holder, boolean holdsTooMuch) {
    private static final String QUERY = """
            SELECT (pg_current_wal_flush_lsn() - '0/0')::bigint, current_setting('max_slot_wal_keep_size') <> '-1',
              current_setting('synchronous_standby_names') ~* '\\*|millrace source', s.active_pid,
              pg_current_wal_flush_lsn() - s.restart_lsn > greatest(2 * pg_size_bytes(current_setting('max_wal_size')), 1 << 30)
            FROM (SELECT) one LEFT JOIN pg_replication_slots s ON s.slot_name = ?""";

    static SlotReview of(Connection connection, ReplicationSlot slot) throws SQLException {
        return Jdbc.rows(
                        Jdbc.prepare(connection, QUERY, slot.name()),
                        row -> new SlotReview(
                                row.getLong(1), row.getBoolean(2), row.getBoolean(3), row.getInt(4), row.getBoolean(5)))
                .get(0);
    }

    /**
     * Returns a position that lies after every commit so far, and that a slot is sure to reach. A slot gets only what is on
     * disk, where an asynchronous commit may not be yet. So if anything is not, an empty message is committed after it.
     */
    static long present(Connection connection) throws SQLException {
        return Jdbc.rows(connection.prepareStatement("""
                SELECT (CASE WHEN written <= flushed THEN written ELSE pg_logical_emit_message(true, 'millrace', '') END - '0/0')::bigint
                FROM pg_current_wal_insert_lsn() written, pg_current_wal_flush_lsn() flushed"""), row -> row.getLong(1))
                .get(0);
    }
}
