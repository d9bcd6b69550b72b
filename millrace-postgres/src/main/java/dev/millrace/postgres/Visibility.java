package dev.millrace.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;

/** Which transactions a statement that begins now can see. PostgreSQL sends a commit to a slot before that. */
record Visibility(long oldestOpen, long firstUnseen, Set<Long> open) {
    static Visibility now(Connection connection) throws SQLException {
        String[] parts = Jdbc.rows(
                        connection.prepareStatement("SELECT pg_current_snapshot()::text"), row -> row.getString(1))
                .get(0)
                .split(":", -1);
        return new Visibility(
                Long.parseLong(parts[0]),
                Long.parseLong(parts[1]),
                parts[2].isEmpty()
                        ? Set.of()
                        : Arrays.stream(parts[2].split(",")).map(Long::valueOf).collect(Collectors.toSet()));
    }

    /** Returns a transaction id above those of all that have written so far. */
    static long nextTransaction(Connection connection) throws SQLException {
        return Jdbc.rows(
                        connection.prepareStatement("SELECT pg_current_xact_id()::text::bigint"), row -> row.getLong(1))
                .get(0);
    }

    /** @param transaction the low 32 bits of a committed transaction's id, as the feed gives them */
    boolean sees(int transaction) {
        long id = firstUnseen + (transaction - (int) firstUnseen);
        return id < firstUnseen && !open.contains(id);
    }

    boolean hasEndedAllBelow(long transaction) {
        return oldestOpen >= transaction;
    }
}
