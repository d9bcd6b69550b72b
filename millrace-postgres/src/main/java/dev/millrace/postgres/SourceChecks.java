package dev.millrace.postgres;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.Code;
import dev.millrace.spi.source.Source;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds all that keeps a source from being followed, before anything is created, with the statements that would cure it.
 * Above all: once a table without a replica identity is published, the application's own updates to it fail.
 */
final class SourceChecks {
    private static final Logger LOG = LoggerFactory.getLogger(SourceChecks.class);

    private static final String SERVER = """
            SELECT current_setting('wal_level') = 'logical', pg_is_in_recovery(), quote_ident(current_user),
              (SELECT rolreplication OR rolsuper FROM pg_roles WHERE rolname = current_user)
                OR EXISTS (SELECT FROM pg_roles WHERE rolname = 'rds_replication' AND pg_has_role(oid, 'USAGE')),
              least(current_setting('max_replication_slots')::int, current_setting('max_wal_senders')::int) > 0""";

    private static final String IS_INDEXED = """
            SELECT EXISTS (SELECT FROM pg_index i JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = i.indkey[0]
              WHERE i.indrelid = ?::bigint::oid AND a.attname = ANY (?::text[]))""";

    private final Connection connection;
    private final PostgresSource source;
    private final String user;
    private final Set<String> statements = new LinkedHashSet<>();

    private SourceChecks(Connection connection, PostgresSource source) throws SQLException {
        this.connection = connection;
        this.source = source;
        this.user = Jdbc.rows(connection.prepareStatement("SELECT quote_ident(current_user)"), row -> row.getString(1))
                .get(0);
    }

    /** Checks the server, the role and the tables, and returns the database's id. */
    static String beforeStart(Connection connection, PostgresSource source, Source.Owner owner) throws SQLException {
        var checks = new SourceChecks(connection, source);
        checks.server();
        var publication = new Publication(owner);
        publication.dropTablesWithoutIdentity(connection);
        SourcePlan plan = SourcePlanner.plan(connection, source);
        checks.tables(plan);
        checks.statements.addAll(publication.missingFor(connection, plan.tables()));
        checks.conclude(plan);
        checks.adviseIndexes(plan);
        return ReplicationSlot.databaseOf(connection);
    }

    /** Checks the tables of a source that has been started. */
    static void ofTables(Connection connection, SourcePlan plan, Publication publication) throws SQLException {
        var checks = new SourceChecks(connection, plan.source());
        checks.tables(plan);
        checks.statements.addAll(publication.missingFor(connection, plan.tables()));
        checks.conclude(plan);
    }

    private void server() throws SQLException {
        Jdbc.rows(connection.prepareStatement(SERVER), row -> {
            if (row.getBoolean(2)) {
                throw Code.UNAVAILABLE.failure(
                        "source " + source.name() + ": the server is a standby; give the primary's address");
            }
            if (!row.getBoolean(1)) {
                statements.add("ALTER SYSTEM SET wal_level = logical;  -- then restart the server");
            }
            if (!row.getBoolean(5)) {
                statements.add("ALTER SYSTEM SET max_replication_slots = 10;");
                statements.add("ALTER SYSTEM SET max_wal_senders = 10;  -- then restart the server");
            }
            if (!row.getBoolean(4)) {
                statements.add("ALTER ROLE " + user + " REPLICATION;");
            }
            return true;
        });
    }

    private void tables(SourcePlan plan) {
        TableShape root = plan.root().table();
        plan.tables().forEach(this::kind);
        if (root.key().isEmpty()) {
            throw source.refuse(root.sql() + " has no primary key, so its rows have no keys; add one with ALTER TABLE "
                    + root.sql() + " ADD PRIMARY KEY (COLUMN);");
        }
        if (root.key().size() > 1 && !root.key().stream().map(root::column).allMatch(TableShape.Column::isScalar)) {
            throw source.refuse(
                    "the primary key of " + root.sql()
                            + " has several columns, and one is not a number, a text, a time or the like; follow a table with a simpler key");
        }
        for (SourceNode node : plan.root().all()) {
            identity(node);
            rights(node);
        }
    }

    private void kind(TableShape table) {
        if (table.kind() != 'r' && table.kind() != 'p') {
            throw source.refuse(
                    table.sql()
                            + " is not a table, so it has no changes to follow; name the table that it reads, and use include and where");
        }
        if (table.hasHeirs()) {
            throw source.refuse("other tables inherit from " + table.sql()
                    + ", so its key is not unique; follow each of them by itself");
        }
        if (table.sql().matches("\"?millrace_.*\\.log_events")) {
            throw source.refuse(table.sql()
                    + " is a log of Millrace, to which each row that is read would add another; read it as a log");
        }
        table.parts().stream()
                .filter(part -> !part.isLogged())
                .forEach(part -> statements.add(
                        "ALTER TABLE " + part.sql() + " SET LOGGED;  -- only a logged table has changes to follow"));
    }

    private void identity(SourceNode node) {
        TableShape table = node.table();
        if (node.watched().stream().map(table::column).anyMatch(TableShape.Column::isGenerated)) {
            throw source.refuse(
                    "a key of " + table.sql()
                            + " has a generated column, whose changes PostgreSQL does not publish; use a key of ordinary columns");
        }

        for (TableShape.Part part : table.parts()) {
            if (part.identity().isEmpty()
                    || (node.needsOldValues() && !part.identity().containsAll(node.watched()))) {
                statements.add("ALTER TABLE " + part.sql() + " REPLICA IDENTITY FULL;");
            }
        }
    }

    private void rights(SourceNode node) {
        TableShape table = node.table();
        Stream<String> joined =
                node.includes().stream().flatMap(include -> requireNonNull(include.link()).ownColumns().stream());
        if (!Stream.concat(
                        node.shown().stream(),
                        Stream.concat(node.watched().stream(), joined).map(table::column))
                .allMatch(TableShape.Column::isReadable)) {
            String schema = SqlNames.parts(table.sql()).get(0);
            if (!schema.equals("public")) {
                statements.add("GRANT USAGE ON SCHEMA " + schema + " TO " + user + ";");
            }
            statements.add("GRANT SELECT ON " + table.sql() + " TO " + user + ";");
        }
        if (table.hidesRows()) {
            statements.add("ALTER ROLE " + user + " BYPASSRLS;  -- row-level security would hide rows");
        }
    }

    private void conclude(SourcePlan plan) throws SQLException {
        if (!statements.isEmpty()) {
            throw source.refuse("the database is not ready to be followed; have its administrator run:\n  "
                    + String.join("\n  ", statements));
        }
        try {
            PostgresRows.copy(connection, plan.trial(), (key, json) -> {});
            if (source.where != null) {
                WhereCheck.faultOf(connection, plan.root().table(), source.where)
                        .ifPresent(fault -> {
                            throw source.refuse("its `where` " + fault);
                        });
            }
        } catch (SQLException e) {
            if (!SqlFailures.state(e).matches("(42|22|0A|3F).*")) {
                throw e;
            }
            throw source.refuse("its rows cannot be read ("
                    + String.valueOf(e.getMessage()).lines().findFirst().orElse("") + "); "
                    + (source.where == null ? "check the user's rights" : "check `where`"));
        }
    }

    private void adviseIndexes(SourcePlan plan) throws SQLException {
        Set<String> missing = new LinkedHashSet<>();
        for (SourceNode node : plan.root().all()) {
            for (SourceNode include : node.includes()) {
                TableShape referring = include.isMany() ? include.table() : node.table();
                List<String> columns = include.isMany()
                        ? include.watched()
                        : requireNonNull(include.link()).ownColumns();
                if (!Jdbc.rows(
                                Jdbc.prepare(connection, IS_INDEXED, referring.oid(), columns.toArray(String[]::new)),
                                row -> row.getBoolean(1))
                        .get(0)) {
                    missing.add("CREATE INDEX ON " + referring.sql() + " ("
                            + columns.stream().map(SqlNames::quote).collect(Collectors.joining(", ")) + ");");
                }
            }
        }
        if (!missing.isEmpty()) {
            LOG.info(
                    "Source {} follows foreign keys that have no index, which is slow on a large table. These would help: {}",
                    source.name(),
                    String.join(" ", missing));
        }
    }
}
