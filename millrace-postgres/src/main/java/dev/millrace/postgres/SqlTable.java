package dev.millrace.postgres;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGStatement;

/**
 * Runs statements on one table of the document store, which they call {@code $table}. Each is one round trip.
 *
 * <p>Statements are planned anew each time. These tables grow from nothing to millions of rows faster than statistics are
 * gathered, and a plan kept from when a table was small would go on reading all of it for each key.
 *
 * @param name at most 63 characters, with no quote among them
 */
record SqlTable(SqlDatabase database, String name) {
    /** A reply ends with the row that brings it to this size. */
    static final int REPLY_BYTES = 8 << 20;

    /**
     * A condition that fails its statement while a dump is being restored, when the tables are empty or half full, and must
     * be neither read nor created. The catalog's key is among the first things to go, and comes back after the data.
     */
    static final String IS_WHOLE = "'$schema.catalog_pkey'::regclass IS NOT NULL";

    /** More keys would make a lookup look costly enough for the server to compile it, which takes longer than to run it. */
    private static final int LOOKUP_KEYS = 4_096;

    /** An item that a lookup found, with the size that its statement counted. */
    record SizedRow<T>(String key, int bytes, T item) {}

    /**
     * Cuts a query's rows short once the sum of their column {@code bytes} has reached the last parameter. The server
     * knows a value's length without fetching it.
     */
    static String withinBytes(String query, String order) {
        return "SELECT * FROM (SELECT *, sum(bytes) OVER (" + order
                + " ROWS UNBOUNDED PRECEDING) - bytes AS earlier FROM (" + query
                + ") AS found) AS counted WHERE earlier < ? " + order;
    }

    /** Looks keys up in as many replies of {@link #REPLY_BYTES} as it takes. The receiver runs between them. */
    static <T> void lookUp(
            Collection<String> keys, Function<List<String>, List<SizedRow<T>>> lookup, Consumer<T> receiver) {
        List<String> all = List.copyOf(keys);
        for (int from = 0; from < all.size(); from += LOOKUP_KEYS) {
            List<String> wanted = all.subList(from, Math.min(from + LOOKUP_KEYS, all.size()));
            while (!wanted.isEmpty()) {
                List<SizedRow<T>> reply = lookup.apply(wanted);
                reply.forEach(found -> receiver.accept(found.item()));
                if (reply.stream().mapToLong(SizedRow::bytes).sum() < REPLY_BYTES) {
                    break;
                }
                Set<String> done = reply.stream().map(SizedRow::key).collect(Collectors.toSet());
                wanted = wanted.stream().filter(key -> !done.contains(key)).toList();
            }
        }
    }

    <T> List<T> query(String template, Jdbc.RowReader<T> reader, @Nullable Object... parameters) {
        return database.call(connection -> Jdbc.rows(prepare(connection, sql(template), parameters), reader));
    }

    /** Returns the number of rows changed. */
    int update(String template, @Nullable Object... parameters) {
        return database.call(connection -> {
            try (PreparedStatement statement = prepare(connection, sql(template), parameters)) {
                return statement.executeUpdate();
            }
        });
    }

    /** Runs a script unless the table is there, in any letter case. It is one statement, so a process that freezes holds no lock. */
    void createIfMissing(String script) {
        String guarded = """
                DO $create$ BEGIN
                    PERFORM pg_advisory_xact_lock(hashtextextended('$schema', 0));
                    IF NOT EXISTS (SELECT FROM pg_class WHERE relnamespace = '$schema'::regnamespace AND lower(relname) = lower('%s' COLLATE "C")) THEN
                        PERFORM %s;
                        %s;
                    END IF;
                END $create$
                """.formatted(name, IS_WHOLE, script);
        database.call(connection -> Jdbc.execute(connection, sql(guarded)));
    }

    /** Prepares a statement that is planned anew. */
    static PreparedStatement prepare(Connection connection, String sql, @Nullable Object... parameters)
            throws SQLException {
        PreparedStatement statement = Jdbc.prepare(connection, sql, parameters);
        statement.unwrap(PGStatement.class).setPrepareThreshold(0);
        return statement;
    }

    String sql(String template) {
        return database.sql(template.replace("$table", "$schema.\"" + name + '"'));
    }
}
