package dev.millrace.postgres;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Limits;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;

/**
 * Creates or migrates a part of a deployment's schema once, however many processes start together. All of it is one
 * transaction, so a process that is killed leaves the part as it was.
 *
 * @param part the name under which its format is recorded, such as {@code log}
 */
record SchemaInstaller(SqlDatabase database, String part) {

    /**
     * Brings a part to the newest format. When it has that, the user needs no right to create anything.
     *
     * @param scripts statements for {@link SqlDatabase#sql}; the one at index n takes the part from format n to the next
     * @throws MillraceException {@code newer_format}, {@code invalid_configuration} or {@code unavailable}
     */
    void install(List<String> scripts) {
        try {
            int found = database.attempt(
                    connection -> SqlDatabase.inTransaction(connection, same -> migrate(same, scripts)));
            Limits.checkFormat("the " + part + " in the PostgreSQL schema " + database.schema(), found, scripts.size());
        } catch (SQLException e) {
            throw database.failures().atStart(e);
        }
    }

    /** Returns the format that the part had; 0 if it was not there. */
    private int migrate(Connection connection, List<String> scripts) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            // The time-out frees the lock if this process freezes while it holds it.
            statement.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED; "
                    + "SET LOCAL idle_in_transaction_session_timeout = '10s'");
            ask(connection, "SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", database.schema());
            if (ask(connection, "SELECT 1 WHERE current_setting('server_encoding') = ?", "UTF8")
                    .isEmpty()) {
                throw database.failures()
                        .misconfigured("has a database that is not in UTF-8; create one with ENCODING 'UTF8'");
            }
            // IF NOT EXISTS would ask for the right to create, even with nothing to do.
            if (ask(connection, "SELECT 1 FROM pg_namespace WHERE nspname = ?", database.schema())
                    .isEmpty()) {
                statement.execute(database.sql("CREATE SCHEMA $schema"));
            }
            String formats = "SELECT 1 FROM pg_tables WHERE schemaname = ? AND tablename = 'formats'";
            if (ask(connection, formats, database.schema()).isEmpty()) {
                statement.execute(
                        database.sql("CREATE TABLE $schema.formats (part text PRIMARY KEY, format int NOT NULL)"));
            }
            int found = ask(connection, "SELECT format FROM $schema.formats WHERE part = ?", part)
                    .map(Integer::parseInt)
                    .orElse(0);
            if (found < scripts.size()) {
                statement.execute("SET LOCAL lock_timeout = '5s'");
                for (String script : scripts.subList(found, scripts.size())) {
                    statement.execute(database.sql(script));
                }
                ask(
                        connection,
                        "INSERT INTO $schema.formats VALUES (?, " + scripts.size()
                                + ") ON CONFLICT (part) DO UPDATE SET format = excluded.format RETURNING part",
                        part);
            }
            return found;
        }
    }

    private Optional<String> ask(Connection connection, String query, String parameter) throws SQLException {
        PreparedStatement statement = Jdbc.prepare(connection, database.sql(query), parameter);
        return Jdbc.rows(statement, row -> row.getString(1)).stream().findFirst();
    }
}
